"""Plumb beside Halide on each pipeline's `fast` schedule: the code's time, and the check's.

Both get the same inputs, strict floats, this machine's instruction set and every core. They take
turns, and each ratio is the median of the rounds, with the least and the greatest beside it.

usage: halide_peer.py PLUMB FOLDER [code|check] [NAME...]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import halide as hl
import numpy as np

SIDE = 2048
ROUNDS = int(os.environ.get("ROUNDS", "5"))
SECONDS_A_ROUND = 0.15


@dataclass
class Case:
    """Shapes are numpy's, so dimension 0 comes last."""

    output: str
    inputs: dict[str, tuple[str, tuple[int, ...]]] = field(
        default_factory=lambda: {"img": ("uint8", (SIDE, SIDE))}
    )
    shape: tuple[int, ...] = (SIDE, SIDE)
    params: dict[str, Any] = field(default_factory=dict)


CASES = {
    "blur": Case("uint8"),
    "boxsum": Case("uint32", params={"radius": 5}),
    "chain": Case("uint16"),
    "conv": Case(
        "uint8",
        {"act": ("int8", (514, 514, 16)), "weight": ("int8", (3, 3, 16, 16))},
        (512, 512, 16),
    ),
    "edges": Case("float32", params={"gain": 2.5}),
    "equalize": Case("uint8"),
    "matmul": Case("float32", {"a": ("float32", (SIDE, SIDE)), "b": ("float32", (SIDE, SIDE))}),
    "pyramid": Case("int16"),
}


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Peers:
    def __init__(self, plumb: str, file: Path, case: Case) -> None:
        self.plumb, self.case = plumb, case
        self.subject = [str(file), "--schedule=fast"]
        self.program = self.call("compile", "--emit=halide", "-o", "-")
        self.target = hl.get_host_target().with_feature(hl.TargetFeature.StrictFloat)

    def call(self, command: str, *flags: str) -> str:
        return subprocess.check_output([self.plumb, command, *self.subject, *flags], text=True)

    def in_halide(self) -> dict[str, Any]:
        names: dict[str, Any] = {}
        exec(self.program, names)
        return names

    def check(self) -> list[tuple[float, float]]:
        """The whole process, against Halide's lowering and compiling alone."""
        times = []
        for _ in range(ROUNDS):
            pipeline = self.in_halide()["pipeline"]
            peer = seconds_for(lambda fresh=pipeline: fresh.compile_jit(self.target))
            own = seconds_for(lambda: self.call("check", "--no-cache", "--require=proved"))
            times.append((own, peer))
        return times

    def code(self, folder: str) -> list[tuple[float, float]]:
        names = self.in_halide()
        size = "x".join(map(str, reversed(self.case.shape)))
        flags = [f"--size={size}", f"--output={folder}/out.npy", "--json"]
        arrays = []
        for name, (element, shape) in self.case.inputs.items():
            arrays.append(np.random.default_rng(1).integers(0, 256, shape).astype(element))
            np.save(f"{folder}/{name}.npy", arrays[-1])
            names[name].set(hl.Buffer(arrays[-1]))
            flags.append(f"--input={name}={folder}/{name}.npy")
        for name, value in self.case.params.items():
            names[name].set(value)
            flags.append(f"--param={name}={value}")
        result = np.zeros(self.case.shape, self.case.output)
        buffer = hl.Buffer(result)

        def run() -> None:
            names["pipeline"].realize(buffer, self.target)

        names["pipeline"].compile_jit(self.target)
        repeat = 1 + int(SECONDS_A_ROUND / seconds_for(run))
        times = []
        for _ in range(ROUNDS):
            peer = min(seconds_for(run) for _ in range(repeat))
            own = json.loads(self.call("run", *flags, f"--repeat={repeat}"))["best_seconds"]
            times.append((own, peer))
        if not np.array_equal(np.load(f"{folder}/out.npy"), result):
            sys.exit(f"{self.subject[0]}: the two outputs differ")
        return times


def main(plumb: str, pipelines: str, *chosen: str) -> None:
    os.environ["HL_NUM_THREADS"] = str(os.cpu_count())
    # Halide compiles its runtime along with the first pipeline.
    warm = hl.Func()
    warm[hl.Var()] = 0
    warm.realize([1], hl.get_host_target().with_feature(hl.TargetFeature.StrictFloat))
    for what in [kind for kind in ("code", "check") if kind in chosen] or ["code", "check"]:
        print(f"{what:10}{'Plumb, ms':>12}{'Halide, ms':>12}  ratio")
        medians = []
        for name in [name for name in CASES if name in chosen] or CASES:
            peers = Peers(plumb, Path(pipelines, f"{name}.plumb"), CASES[name])
            with tempfile.TemporaryDirectory() as folder:
                times = peers.code(folder) if what == "code" else peers.check()
            ratios = [own / peer for own, peer in times]
            medians.append(statistics.median(ratios))
            own, peer = (1e3 * statistics.median(side) for side in zip(*times, strict=True))
            spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
            print(f"{name:10}{own:12.2f}{peer:12.2f}  {medians[-1]:.2f} ({spread})", flush=True)
        print(f"geometric mean {statistics.geometric_mean(medians):.2f}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
