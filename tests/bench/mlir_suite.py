"""Checks MLIR's own lit tests, and counts how many of their changed steps are decided.

The tests are not part of this repository: give the folder `mlir/test` of LLVM's sources. Each part
of a test is checked by itself, under each RUN line that `mlir-opt-22` can run. Each counterexample
is then run natively.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

DIALECTS = (
    "Affine Arith Bufferization Complex ControlFlow Func GPU Index Linalg LLVMIR Math MemRef SCF "
    "Tensor Tosa UB Vector"
).split()
# Conversions to these are out of scope.
OTHER_TARGETS = re.compile(
    "SPIRV|EmitC|Arm|AMD|ROCDL|NVGPU|OpenMP|OpenACC|Async|Shape|PDL|Mesh|Vulkan"
)
# So are these passes and tests, which stand in the folders of other dialects.
OTHER_STEPS = re.compile("spirv|spv|rocdl|async-region|module-to-binary|mma-sync|/X86/")
CAUSE = re.compile(r"[a-z_]+\.[a-z_.0-9]+(?= (with .*)?is not supported|, whose meaning)")


@dataclass(frozen=True)
class Part:
    name: str
    text: str


def tests_in(folder: Path) -> list[Path]:
    files = [file for name in DIALECTS for file in (folder / "Dialect" / name).rglob("*.mlir")]
    files += (folder / "Transforms").glob("*.mlir")
    for conversion in (folder / "Conversion").iterdir():
        if not OTHER_TARGETS.search(conversion.name):
            files += conversion.glob("*.mlir")
    return sorted(files)


def parts_of(file: Path, folder: Path) -> list[Part]:
    text = file.read_text(errors="replace")
    runs = "".join(line for line in text.splitlines(keepends=True) if "RUN:" in line)
    if re.search(r"\btest-", runs):
        return []
    parts = re.split(r"(?m)^// -----$", text) if "split-input-file" in runs else [text]
    return [
        Part(f"{file.relative_to(folder)}#{number}", part if number == 0 else runs + part)
        for number, part in enumerate(parts)
        if "expected-error" not in part
    ]


def natively(reproducer: Path) -> str:
    if not reproducer.exists():
        return "cannot be run"
    runner = Path(shutil.which("mlir-runner-22") or "").resolve()
    library = runner.parent.parent / "lib" / "libmlir_c_runner_utils.so"
    command = [
        str(runner),
        "--entry-point-result=void",
        f"--shared-libs={library}",
        str(reproducer),
    ]
    try:
        done = subprocess.run(command, capture_output=True, check=False, timeout=10)
    except subprocess.TimeoutExpired:
        return "does not end"
    if done.returncode < 0:
        return "crashes"
    if done.returncode > 0:
        return "cannot be run"
    return "differs" if b" before, and " in done.stdout else "shows nothing"


def check(plumb: str, part: Part, seconds: int) -> tuple[Part, int, list[dict], str]:
    with tempfile.TemporaryDirectory() as folder:
        file, reproducer = Path(folder, "part.mlir"), Path(folder, "reproducer.mlir")
        file.write_text(part.text)
        command = [plumb, "check", str(file), "--json", "--jobs=1", f"--timeout={seconds}"]
        command.append(f"--reproducer={reproducer}")
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        steps = json.loads(done.stdout)["steps"] if done.stdout else []
        if steps and steps[-1]["verdict"] == "refuted":
            steps[-1]["natively"] = natively(reproducer)
    return part, done.returncode, steps, done.stderr.strip().split("\n")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plumb")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=int, help="check only this many parts")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=int, default=5, help="for each part")
    parser.add_argument("--only", default="", help="a pattern for the parts' names")
    parser.add_argument("--steps", type=Path, help="write each changed step there, as a JSON line")
    options = parser.parse_args()
    parts = [part for file in tests_in(options.folder) for part in parts_of(file, options.folder)]
    parts = [part for part in parts if re.search(options.only, part.name)]
    random.Random(options.seed).shuffle(parts)
    parts = parts[: options.sample]

    verdicts: Counter[str] = Counter()
    causes: Counter[str] = Counter()
    confirmations: Counter[str] = Counter()
    out_of_scope: Counter[str] = Counter()
    lines = []
    not_run = 0
    with ThreadPoolExecutor(2) as pool:
        for part, status, steps, error in pool.map(
            lambda part: check(options.plumb, part, options.timeout), parts
        ):
            not_run += not steps
            if status < 0 or "internal error" in error:
                print(f"{part.name}: {status} {error}")
            if not steps:
                lines.append(json.dumps({"part": part.name, "error": error}))
            for step in steps:
                if not step["changed"] or step["pass"] == "RUN":
                    continue
                lines.append(json.dumps({"part": part.name, **step}))
                if OTHER_STEPS.search(f"{part.name} {step['pass']}"):
                    out_of_scope[step["verdict"]] += 1
                    continue
                verdicts[step["verdict"]] += 1
                if step["verdict"] == "refuted":
                    shown = step["natively"]
                    confirmations[shown] += 1
                    print(f"{part.name}: {step['pass']} breaks {step['function']}; it {shown}")
                if step["verdict"] == "unknown":
                    cause = CAUSE.search(step["reason"])
                    causes[cause[0].split(".")[0] if cause else "other"] += 1
    if options.steps:
        options.steps.write_text("\n".join(lines) + "\n")
    total = sum(verdicts.values())
    decided = verdicts["proved"] + verdicts["refuted"]
    print(f"{len(parts)} parts, of which {not_run} have no step that MLIR 22 can run")
    print(f"{decided} of {total} changed steps are decided: {dict(verdicts)}")
    print(f"left out, as conversions to other targets: {dict(out_of_scope)}")
    print(f"the refutations, run natively: {dict(confirmations)}")
    print(f"unknown, by the dialect that is the cause: {dict(causes.most_common())}")


if __name__ == "__main__":
    main()
