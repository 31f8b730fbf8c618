"""Plumb's fuzzer against a loop that compiles and runs each schedule with Halide, on one core.

usage: fuzzing.py PLUMB
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time

import halide as hl
import numpy as np

SECONDS = 30


def plumb_rate(plumb: str, oracles: str) -> float:
    with tempfile.TemporaryDirectory() as findings:
        flags = [f"--seconds={SECONDS}", "--seed=1", f"--findings={findings}", "--json"]
        environment = os.environ | {"PLUMB_FUZZ_ORACLES": oracles}
        report = json.loads(subprocess.check_output([plumb, "fuzz", *flags], env=environment))
    return float(report["executions"] / report["seconds"])


def random_pipeline(rng: random.Random, image: hl.Buffer) -> hl.Func:
    """As many stages as the fuzzer's pipelines have, with simpler definitions and schedules."""
    x, y, xi, yi = (hl.Var(name) for name in ("x", "y", "xi", "yi"))
    stages = [hl.BoundaryConditions.repeat_edge(image)]
    for _ in range(rng.choice([1, 1, 1, 1, 2, 2, 2, 2, 3, 4])):
        stage = hl.Func()
        taps = [
            stages[-1][x + rng.randint(-2, 2), y + rng.randint(-2, 2)]
            for _ in range(rng.randint(1, 3))
        ]
        stage[x, y] = sum(taps[1:], taps[0])
        stages.append(stage)

    output = stages[-1]
    output.tile(x, y, xi, yi, rng.choice([2, 4, 8]), rng.choice([2, 3, 4]))
    if rng.random() < 1 / 3:
        output.vectorize(xi)
    level = rng.choice([yi, x, y])
    for stage in stages[:-1]:
        if rng.random() < 1 / 5:
            continue
        stage.compute_at(output, level)
        if rng.random() < 1 / 2:
            stage.store_root()
        if rng.random() < 1 / 3:
            stage.vectorize(stage.args()[0], rng.choice([2, 4, 8, 16]))
    return output


def halide_rate() -> float:
    rng = random.Random(1)
    image = hl.Buffer(np.arange(256, dtype=np.uint8).reshape(16, 16))
    start = time.monotonic()
    count = 0
    while time.monotonic() - start < SECONDS:
        random_pipeline(rng, image).realize([17, 9])
        count += 1
    return count / (time.monotonic() - start)


def main(plumb: str) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    peer = halide_rate()
    print(f"Halide, compiling and running: {peer:.1f} schedules a second")
    for oracles, what in (
        ("interpreter", "the interpreter after every pass"),
        ("", "the verifier and native code too"),
    ):
        rate = plumb_rate(plumb, oracles)
        print(f"Plumb, with {what}: {rate:.0f} a second, {rate / peer:.1f} times Halide's")


if __name__ == "__main__":
    main(sys.argv[1])
