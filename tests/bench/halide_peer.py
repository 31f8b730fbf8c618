"""Plumb beside Halide on `fast` schedules: the code's time, and the check's.

Both get the same inputs, strict floats, the same instruction set and every core. They take turns,
and each ratio is the median of the rounds, with the least and the greatest beside it.
"""

import argparse
import ctypes
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import halide as hl
import numpy as np
from generated_pipelines import Case, generate

SIDE = 2048
SECONDS_A_ROUND = 0.05
SQUARE = (SIDE, SIDE)
GREY = {"img": ("uint8", SQUARE)}
SMALL = {"img": ("uint8", (SIDE // 4, SIDE // 4))}

EXAMPLES = {
    "bilateral_grid": Case("uint8", GREY, SQUARE),
    "blur": Case("uint8", GREY, SQUARE),
    "boxsum": Case("uint32", GREY, SQUARE, {"radius": ("i32", 5)}),
    "camera": Case("uint8", {"raw": ("uint16", SQUARE)}, (3, *SQUARE), {"black": ("u16", 20)}),
    "chain": Case("uint16", GREY, SQUARE),
    "conv": Case(
        "uint8",
        {"act": ("int8", (514, 514, 16)), "weight": ("int8", (3, 3, 16, 16))},
        (512, 512, 16),
    ),
    "edges": Case("float32", GREY, SQUARE, {"gain": ("f32", 2.5)}),
    "equalize": Case("uint8", GREY, SQUARE),
    "local_laplacian": Case("uint8", GREY, SQUARE, {"boost": ("f32", 1.5)}),
    "matmul": Case("float32", dict.fromkeys("ab", ("float32", (1024, 1024))), (1024, 1024)),
    "nonlocal_means": Case("uint8", SMALL, SMALL["img"][1], {"strength": ("f64", 40.0)}),
    "pyramid": Case("int16", GREY, SQUARE),
    "thumbnail": Case(
        "uint8",
        {"img": ("uint8", (*SQUARE, 3))},
        (SIDE // 2, SIDE // 2, 3),
        {"radius": ("i32", 2), "gain": ("f32", 1.2)},
    ),
}

TARGETS = {"native": "host", "x86-64-v3": "x86-64-linux-sse41-avx-avx2-f16c-fma"}
SCALARS = {
    "u8": ctypes.c_uint32,
    "u16": ctypes.c_uint32,
    "i32": ctypes.c_int32,
    "f32": ctypes.c_float,
    "f64": ctypes.c_double,
}

Times = list[tuple[float, float]]


class Buffer(ctypes.Structure):
    """`PlumbBuffer`, of include/plumb/runtime.h."""

    _fields_ = (
        ("host", ctypes.c_void_p),
        ("element_bytes", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("dimensions", ctypes.c_int64 * 3 * 8),
        ("device", ctypes.c_int64 * 3),
    )

    @staticmethod
    def of(array: np.ndarray) -> object:
        buffer = Buffer(array.ctypes.data, array.itemsize, array.ndim)
        for d in range(array.ndim):
            buffer.dimensions[d][:] = (0, array.shape[~d], array.strides[~d] // array.itemsize)
        return ctypes.pointer(buffer)


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that starts a cache line, so that neither side is lucky."""
    room = np.zeros(array.nbytes + 64, "uint8")
    copy = room[-room.ctypes.data % 64 :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Peers:
    def __init__(self, options: argparse.Namespace, file: Path, case: Case) -> None:
        self.options, self.file, self.case = options, file, case
        self.program = self.call("compile", "--emit=halide", "-o", "-")

    def call(self, command: str, *flags: str) -> str:
        words = [self.options.plumb, command, self.file, "--schedule=fast", *flags]
        return subprocess.check_output(words, text=True)

    def in_halide(self) -> dict[str, Any]:
        names: dict[str, Any] = {}
        exec(self.program, names)
        return names

    def check(self, _folder: Path) -> Times:
        """The whole process, against Halide's lowering and compiling alone."""
        times = []
        for _ in range(self.options.rounds):
            pipeline = self.in_halide()["pipeline"]
            peer = seconds_for(lambda fresh=pipeline: fresh.compile_jit(self.options.target))
            own = seconds_for(lambda: self.call("check", "--no-cache", "--require=proved"))
            times.append((own, peer))
        return times

    def compiled(self, folder: Path) -> Callable[..., int]:
        code, library = (folder / f"{self.file.stem}.{kind}" for kind in ("o", "so"))
        self.call(
            "compile", "--emit=object", "--name=run", f"--cpu={self.options.cpu}", f"-o={code}"
        )
        runtime = self.options.plumb.parent.parent / "lib/libplumb_runtime.a"
        subprocess.check_call(["clang-22", "-shared", code, runtime, "-lm", "-o", library])
        return ctypes.CDLL(str(library)).run

    def code(self, folder: Path) -> Times:
        names = self.in_halide()
        random = np.random.default_rng(1)
        arrays = {
            name: aligned(random.integers(0, 256, shape).astype(element))
            for name, (element, shape) in self.case.inputs.items()
        }
        results = [aligned(np.zeros(self.case.shape, self.case.output)) for _ in range(2)]
        context = ctypes.create_string_buffer(256)
        own_arguments = [context, *map(Buffer.of, arrays.values())]
        own_arguments += [SCALARS[kind](value) for kind, value in self.case.params.values()]
        own_arguments.append(Buffer.of(results[0]))
        peer_arguments = [*map(hl.Buffer, arrays.values())]
        peer_arguments += [value for _, value in self.case.params.values()]
        peer_arguments.append(hl.Buffer(results[1]))
        own = self.compiled(folder)
        peer = names["pipeline"].compile_to_callable(
            [names[name] for name in (*arrays, *self.case.params)], self.options.target
        )
        sides = (lambda: own(*own_arguments), lambda: peer(*peer_arguments))
        status = sides[0]()
        repeat = 2 + int(SECONDS_A_ROUND / seconds_for(sides[1]))
        if status != 0 or not np.array_equal(*results):
            sys.exit(f"{self.file.stem}: the two outputs differ")

        def best(side: Callable[[], object]) -> float:
            return min(seconds_for(side) for _ in range(repeat))

        return [(best(sides[0]), best(sides[1])) for _ in range(self.options.rounds)]


def compare(what: str, options: argparse.Namespace, cases: dict[Path, Case], folder: Path) -> None:
    print(f"{what:16}{'Plumb, ms':>10}{'Halide, ms':>12}  ratio")
    medians = []
    for file, case in cases.items():
        times = getattr(Peers(options, file, case), what)(folder)
        ratios = [own / peer for own, peer in times]
        medians.append(statistics.median(ratios))
        own, peer = (1e3 * statistics.median(side) for side in zip(*times, strict=True))
        spread = f"({min(ratios):.2f} to {max(ratios):.2f})"
        kind = "" if file.stem in EXAMPLES else file.read_text().partition("\n")[0]
        print(f"{file.stem:16}{own:10.2f}{peer:12.2f}  {medians[-1]:.2f}", spread, kind, flush=True)
    print(f"geometric mean {statistics.geometric_mean(medians):.2f}, worst {max(medians):.2f}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plumb", type=Path)
    parser.add_argument("examples", type=Path)
    parser.add_argument("names", nargs="*", help="only these examples, or generated seeds")
    parser.add_argument("--only", choices=["code", "check"])
    parser.add_argument("--cpu", choices=TARGETS, default="native")
    parser.add_argument("--seed", type=int, default=1, help="of the first generated pipeline")
    parser.add_argument("--count", type=int, default=30, help="of generated pipelines")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_intermixed_args()
    options.target = hl.Target(TARGETS[options.cpu]).with_feature(hl.TargetFeature.StrictFloat)
    os.environ["HL_NUM_THREADS"] = str(os.cpu_count())
    # Halide compiles its runtime along with the first pipeline.
    warm = hl.Func()
    warm[hl.Var()] = 0
    warm.realize([1], options.target)
    seeds = map(str, range(options.seed, options.seed + options.count))
    with tempfile.TemporaryDirectory() as folder:
        examples, generated = {}, {}
        for name in options.names or [*EXAMPLES, *seeds]:
            if name in EXAMPLES:
                examples[options.examples / f"{name}.plumb"] = EXAMPLES[name]
                continue
            file = Path(folder, f"seed{name}.plumb")
            text, generated[file] = generate(int(name))
            file.write_text(text)
        for what in [options.only] if options.only else ["code", "check"]:
            for cases in filter(None, (examples, generated)):
                compare(what, options, cases, Path(folder))


if __name__ == "__main__":
    main()
