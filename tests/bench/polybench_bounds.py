"""Checks PolyBench's kernels with their loop bounds made arguments, tiled and unrolled by MLIR.

Exits with 1 unless 95% of the pairs are proved or refuted within five seconds each.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "polybench"
SECONDS = 5
PASSES = {
    "tiled": "affine-loop-tile{tile-size=32}",
    "unrolled by 4": "affine-loop-unroll{unroll-factor=4}",
    "unrolled by 64": "affine-loop-unroll{unroll-factor=64}",
    "unrolled twice": "affine-loop-unroll{unroll-factor=4},affine-loop-unroll{unroll-factor=3}",
}
BOUND = re.compile(r"(affine\.for .* to )(\d+)\b")


def with_bounds_as_arguments(text: str) -> str:
    """Each constant at which loops end becomes one argument."""
    ends = dict.fromkeys(end for _, end in BOUND.findall(text))
    arguments = "".join(f"%n{end}: index, " for end in ends)
    return re.sub(r"func\.func @\w+\(", rf"\g<0>{arguments}", BOUND.sub(r"\1%n\2", text), count=1)


def verdict_on(plumb: str, before: Path, after: Path) -> str:
    command = [plumb, "equiv", before, after, "--json", "--jobs=1", f"--timeout={SECONDS}"]
    return json.loads(subprocess.run(command, capture_output=True).stdout)["verdict"]


def main() -> int:
    if not FOLDER.is_dir():
        print("skipped: there is no ../shared/polybench")
        return 0
    plumb = sys.argv[1]
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch) / "before.mlir", Path(scratch) / "after.mlir"
        for kernel in sorted(FOLDER.glob("*.mlir")):
            before.write_text(with_bounds_as_arguments(kernel.read_text()))
            for name, passes in PASSES.items():
                pipeline = f"--pass-pipeline=builtin.module(func.func({passes}))"
                subprocess.run([plumb, "mlir-opt", before, pipeline, "-o", after], check=True)
                start = time.monotonic()
                verdict = verdict_on(plumb, before, after)
                seconds = time.monotonic() - start
                verdicts[verdict] += 1
                print(f"{kernel.stem:16} {name:16} {verdict:8} {seconds:5.2f} s", flush=True)
    decided = (verdicts["proved"] + verdicts["refuted"]) / verdicts.total()
    print(f"{dict(verdicts)}: {decided:.1%} are decided within {SECONDS} s")
    return int(decided < 0.95)


if __name__ == "__main__":
    sys.exit(main())
