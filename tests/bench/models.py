"""Checks the models of corpora/models, and how that cost grows with their sizes and their layers.

Exits with 1 if a row is not as expected, or if a ratio is above its target.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "corpora" / "models"
REPEATS = 3
SIZES = re.compile(r"(?:tensor|memref)<[0-9x?]+")
# In these, sizes depend on each other, or are also written outside types.
NOT_SCALED = ("conv", "depthwise", "heads", "mlp-tosa", "recurrent")


@dataclass(frozen=True)
class Cost:
    verdict: str
    seconds: float
    megabytes: float


def run(command: list[str | Path]) -> Cost:
    """The time is that of the processor, for the program and the compilers that it starts."""
    with tempfile.TemporaryFile() as report:
        child = subprocess.Popen([*command, "--json", "--jobs=1", "--timeout=120"], stdout=report)
        _, _, usage = os.wait4(child.pid, 0)
        report.seek(0)
        verdict = json.load(report)["verdict"]
    return Cost(verdict, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def best_of(measure: Callable[[], Cost]) -> Cost:
    return min((measure() for _ in range(REPEATS)), key=lambda cost: cost.seconds)


def check(plumb: str, text: str, pipeline: str) -> Cost:
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as model:
        model.write(text)
        model.flush()
        return run([plumb, "check", model.name, "--pass-pipeline", pipeline])


def ten_times(text: str) -> str:
    return SIZES.sub(lambda shape: re.sub(r"(\d+)x", r"\g<1>0x", shape[0]), text)


def rows(plumb: str) -> bool:
    passed = True
    totals = [0.0, 0.0]
    memory = 0.0
    print(f"{'row':36} {'verdict':8} seconds  ten times larger")
    with (FOLDER / "runs.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            text = (FOLDER / row["model"]).read_text()
            cost = check(plumb, text, row["text"])
            passed &= cost.verdict == row["expected"]
            line = f"{row['model'] + ' ' + row['pipeline']:36} {cost.verdict:8} {cost.seconds:7.2f}"
            if cost.verdict == "proved" and not row["model"].startswith(NOT_SCALED):
                large = check(plumb, ten_times(text), row["text"])
                passed &= large.verdict == "proved"
                totals = [totals[0] + cost.seconds, totals[1] + large.seconds]
                memory = max(memory, large.megabytes / cost.megabytes)
                line += f"  {large.verdict:8} {large.seconds:7.2f}"
            print(line, flush=True)
    ratio = totals[1] / totals[0]
    print(f"ten times each size takes {ratio:.2f} of the time, and at most {memory:.2f} the memory")
    return passed and max(ratio, memory) <= 1.2


def layer(i: int) -> str:
    """Each has other widths, so that no work on one serves for the next."""
    old, new = (f"tensor<128x{768 + 32 * k}xf32>" for k in (i, i + 1))
    return f"""  %e{i} = tensor.empty() : {new}
  %z{i} = linalg.fill ins(%zero : f32) outs(%e{i} : {new}) -> {new}
  %p{i} = linalg.matmul {{__layer{i}}} ins(%x{i}, %w{i} : {old}, {weights(i)}) outs(%z{i} : {new})
      -> {new}
  %x{i + 1} = linalg.tanh ins(%p{i} : {new}) outs(%e{i} : {new}) -> {new}
"""


def weights(i: int) -> str:
    return f"tensor<{768 + 32 * i}x{800 + 32 * i}xf32>"


def deep_model(layers: int) -> str:
    """Its transform script tiles the product in the middle."""
    arguments = ", ".join(f"%w{i}: {weights(i)}" for i in range(layers))
    result = f"tensor<128x{768 + 32 * layers}xf32>"
    return f"""!op = !transform.any_op
func.func @f(%x0: tensor<128x768xf32>, {arguments}) -> {result} {{
  %zero = arith.constant 0.0 : f32
{"".join(layer(i) for i in range(layers))}  return %x{layers} : {result}
}}
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !op {{transform.readonly}}) {{
    %one = transform.structured.match attributes {{__layer{layers // 2}}} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %one tile_sizes [32, 64, 128]
        : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }}
}}
"""


def depths(plumb: str) -> bool:
    with (FOLDER / "runs.tsv").open() as table:
        lowering = next(csv.DictReader(table, delimiter="\t"))["text"]
    few, many = (best_of(lambda n=n: check(plumb, deep_model(n), lowering)) for n in (10, 100))
    growth = many.seconds / few.seconds
    print(f"10 and 100 layers: {few.seconds:.2f} and {many.seconds:.2f} s, ratio {growth:.1f}")
    # `symbol-dce` leaves the function as it is.
    one, none = (
        best_of(lambda name=name: check(plumb, deep_model(100), name))
        for name in ("transform-interpreter", "symbol-dce")
    )
    print(
        f"tiling one layer of 100: {one.seconds:.2f} s, against {none.seconds:.2f} s for a pass "
        f"that changes nothing, ratio {one.seconds / none.seconds:.2f}"
    )
    return growth <= 12 and all(cost.verdict == "proved" for cost in (few, many, one, none))


def slips(plumb: str) -> bool:
    passed = True
    for folder in sorted((FOLDER / "slips").iterdir()):
        for twin, expected in (("good", "proved"), ("bad", "refuted")):
            cost = run([plumb, "equiv", folder / "src.mlir", folder / f"{twin}.mlir"])
            print(f"{folder.name + ' ' + twin:48} {cost.verdict:8} {cost.seconds:5.2f} s")
            passed &= cost.verdict == expected
    return passed


def main() -> int:
    parts = {"rows": rows, "depths": depths, "slips": slips}
    results = [parts[name](sys.argv[1]) for name in sys.argv[2:] or parts]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
