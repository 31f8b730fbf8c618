name: gate
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      CCACHE_DIR: /tmp/cache/ccache
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /tmp/cache
          key: gate-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: gate-${{ matrix.shard }}-
      - run: ./dev gate --shard "$SHARD" --cache /tmp/cache/plumb --report gate.json --junit gate.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gate-${{ matrix.shard }}
          path: |
            gate.json
            gate.xml
