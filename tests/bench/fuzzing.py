"""Plumb's fuzzer against a loop that compiles each of the same schedules with Halide, on one core.

Halide is given a uniform sample of what the fuzzer tried. It is not charged for running them, and
neither side counts those that it rejects. They take turns, since a machine's speed drifts.

usage: fuzzing.py PLUMB
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import halide as hl

SECONDS = 30
SEEDS = (1, 2, 3)
SAMPLED_ONE_IN = 10


def plumb_rate(plumb: str, oracles: str, seed: int, sample: str) -> float:
    with tempfile.TemporaryDirectory() as findings:
        flags = [f"--seconds={SECONDS}", f"--seed={seed}", f"--findings={findings}"]
        environment = os.environ | {"PLUMB_FUZZ_ORACLES": oracles, "PLUMB_FUZZ_SAMPLE": sample}
        printed = subprocess.check_output([plumb, "fuzz", "--json", *flags], env=environment)
    return SAMPLED_ONE_IN * len(os.listdir(sample)) / float(json.loads(printed)["seconds"])


def compiles(program: str) -> bool:
    """In a child, since some schedules crash Halide."""
    child = os.fork()
    if child == 0:
        try:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            names: dict[str, Any] = {}
            exec(program, names)
            names["pipeline"].compile_jit()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def halide_rate(plumb: str, sample: str) -> float:
    # Halide compiles its runtime along with the first pipeline.
    warm = hl.Func()
    warm[hl.Var()] = 0
    warm.compile_jit()
    files = sorted(Path(sample).iterdir())
    random.Random(1).shuffle(files)
    times: list[float] = []
    while files and sum(times) < SECONDS:
        command = [plumb, "compile", "-", "--emit=halide", "-o", "-"]
        emitted = subprocess.run(
            command, input=files.pop().read_text(), capture_output=True, text=True
        )
        start = time.monotonic()
        if emitted.returncode == 0 and compiles(emitted.stdout):
            times.append(time.monotonic() - start)
    return len(times) / sum(times)


def main(plumb: str) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("schedules a second: Halide; Plumb with the interpreter; with all its oracles")
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as sample, tempfile.TemporaryDirectory() as other:
            own = plumb_rate(plumb, "interpreter", seed, sample)
            peer = halide_rate(plumb, sample)
            full = plumb_rate(plumb, "", seed, other)
        ratios = "; ".join(f"{rate:.0f} ({rate / peer:.1f} times)" for rate in (own, full))
        print(f"seed {seed}: {peer:.1f}; {ratios}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
