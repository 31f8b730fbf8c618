"""Gives Plumb random loop transformations whose sizes are known only at run time.

An evaluator of its own labels each pair: wrong, with sizes at which the sides differ, or right,
since every dependence is kept. Exits with 1 if a wrong pair is not refuted, or a right one proved.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from loops.labels import is_right, witness
from loops.printer import Printer
from loops.transformations import TRANSFORMATIONS

VERDICTS = ("refuted", "unknown", "bounded", "proved", "failed")
EXIT_STATUS = {"proved": 0, "bounded": 0, "refuted": 1, "unknown": 3}


@dataclass(frozen=True)
class Case:
    name: str
    transformation: str
    wrong: bool
    why: str
    before: str
    after: str


@dataclass(frozen=True)
class Outcome:
    case: Case
    verdict: str
    reason: str
    seconds: float

    def is_miss(self) -> bool:
        return self.verdict != ("refuted" if self.case.wrong else "proved")


def generate(seed: int, number: int, wrong: bool) -> Case:
    """Each case has its own stream, so that it is the same whatever the count."""
    transformation = list(TRANSFORMATIONS)[number % len(TRANSFORMATIONS)]
    name = f"{'wrong' if wrong else 'right'}-{number:03}-{transformation}"
    rng = random.Random(f"{seed} {name}")
    while True:
        pair = TRANSFORMATIONS[transformation](rng)
        evidence = witness(pair) if wrong else is_right(pair) and "every dependence is kept"
        if evidence:
            break
    affine, sizes_from_dim = rng.random() < 0.5, rng.random() < 0.4
    before, after = (
        Printer(pair.kernel, affine, sizes_from_dim).function(program)
        for program in (pair.kernel.program(), pair.after)
    )
    return Case(name, transformation, wrong, f"{pair.what}: {evidence}", before, after)


def with_strides(case: Case) -> Case:
    """The same pair, on memrefs whose offsets and strides are given at run time."""

    def strided(memref: re.Match[str]) -> str:
        strides = ", ".join("?" * memref[0].count("?"))
        return f"{memref[0]}, strided<[{strides}], offset: ?>"

    before, after = (re.sub(r"memref<[?x]+\w+", strided, t) for t in (case.before, case.after))
    return replace(case, before=before, after=after)


def check(case: Case, folder: Path, plumb: str, flags: list[str]) -> Outcome:
    folder.mkdir(parents=True, exist_ok=True)
    before, after = folder / "src.mlir", folder / "after.mlir"
    before.write_text(case.before)
    after.write_text(f"// {case.why}\n{case.after}")
    start = time.monotonic()
    ran = subprocess.run([plumb, "equiv", before, after, *flags], capture_output=True, text=True)
    seconds = time.monotonic() - start
    try:
        report = json.loads(ran.stdout)
    except json.JSONDecodeError:
        report = {}
    if EXIT_STATUS.get(report.get("verdict", "")) != ran.returncode:
        return Outcome(case, "failed", f"exit {ran.returncode}: {ran.stderr.strip()}", seconds)
    reason = "; ".join(step["reason"] for step in report["steps"] if "reason" in step)
    return Outcome(case, report["verdict"], reason, seconds)


def print_table(title: str, outcomes: list[Outcome]) -> None:
    print(f"{title:16}" + "".join(f"{head:>9}" for head in (*VERDICTS, "median s", "worst s")))
    for name in (*TRANSFORMATIONS, "all"):
        row = [o for o in outcomes if name in (o.case.transformation, "all")]
        if row:
            counts, times = Counter(o.verdict for o in row), [o.seconds for o in row]
            cells = "".join(f"{counts[verdict]:9}" for verdict in VERDICTS)
            print(f"{name:16}{cells}{statistics.median(times):9.2f}{max(times):9.2f}")
    print()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plumb", help="the program to test")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500, help="wrong pairs; 500 by default")
    parser.add_argument("--right", type=int, default=500, help="right pairs; 500 by default")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the pairs in this folder")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="pairs checked at once")
    parser.add_argument("--timeout", default="60", metavar="SECONDS", help="for each pair")
    parser.add_argument("--omit-no-alias", action="store_true", help="do not pass --no-alias")
    parser.add_argument("--strided", action="store_true", help="give the memrefs run-time strides")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    flags = ["--json", "--jobs=1", f"--timeout={options.timeout}"]
    if not options.omit_no_alias:
        flags.append("--no-alias")
    cases = [generate(options.seed, number, wrong=True) for number in range(options.count)]
    cases += [generate(options.seed, number, wrong=False) for number in range(options.right)]
    if options.strided:
        cases = [with_strides(case) for case in cases]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        root = options.keep or Path(scratch)
        outcomes = list(pool.map(lambda c: check(c, root / c.name, options.plumb, flags), cases))
    for title, wrong in (("wrong pairs", True), ("right pairs", False)):
        if group := [outcome for outcome in outcomes if outcome.case.wrong == wrong]:
            print_table(title, group)
    misses = [outcome for outcome in outcomes if outcome.is_miss()]
    for miss in misses:
        print(f"{miss.case.name}: {miss.verdict} ({miss.case.why}) {miss.reason}".rstrip())
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
