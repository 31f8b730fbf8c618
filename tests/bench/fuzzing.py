"""Plumb's fuzzer against a loop that compiles each of the same schedules with Halide, on one core.

Halide is not charged for running them, nor for those that it rejects.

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


def plumb_rate(plumb: str, oracles: str, corpus: str) -> float:
    with tempfile.TemporaryDirectory() as findings:
        flags = [f"--seconds={SECONDS}", "--seed=1", f"--findings={findings}", f"--corpus={corpus}"]
        environment = os.environ | {"PLUMB_FUZZ_ORACLES": oracles}
        printed = subprocess.check_output([plumb, "fuzz", "--json", *flags], env=environment)
    report = json.loads(printed)
    return float(report["executions"] / report["seconds"])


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


def halide_rate(plumb: str, corpus: str) -> float:
    # Halide compiles its runtime along with the first pipeline.
    warm = hl.Func()
    warm[hl.Var()] = 0
    warm.compile_jit()
    files = sorted(Path(corpus).iterdir())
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
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as other:
        rates = {
            "the interpreter after every pass": plumb_rate(plumb, "interpreter", corpus),
            "the verifier and native code too": plumb_rate(plumb, "", other),
        }
        peer = halide_rate(plumb, corpus)
    print(f"Halide, compiling: {peer:.1f} schedules a second")
    for what, rate in rates.items():
        print(f"Plumb, with {what}: {rate:.0f} a second, {rate / peer:.1f} times Halide's")


if __name__ == "__main__":
    main(sys.argv[1])
