"""Checks LLVM's optimiser on each function of a C file, alone and on one core."""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG = "clang-22 -O2 -march=x86-64-v3 -Xclang -disable-llvm-passes -S -emit-llvm -o -".split()


def check(plumb: str, module: Path, name: str, seconds: int) -> tuple[list[dict], float]:
    alone = subprocess.check_output(["llvm-extract-22", "-S", f"--func={name}", module, "-o", "-"])
    command = [plumb, "check", "-", "--passes=default<O2>", "--json", "--jobs=1"]
    start = time.monotonic()
    done = subprocess.run(
        [*command, f"--timeout={seconds}"], input=alone, capture_output=True, check=False
    )
    return json.loads(done.stdout)["steps"], time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plumb")
    parser.add_argument("file", nargs="?", default="corpora/llvm/kernels.c")
    parser.add_argument("--timeout", type=int, default=30, help="for each function")
    parser.add_argument("--only", default="", help="a pattern for the functions' names")
    options = parser.parse_args()
    text = subprocess.check_output([*CLANG, options.file], text=True)
    names = [n for n in re.findall(r"(?m)^define .*?@(\w+)", text) if re.search(options.only, n)]
    times = []
    whole = proved = changed = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        module = Path(folder, "module.ll")
        module.write_text(text)
        results = pool.map(lambda name: check(options.plumb, module, name, options.timeout), names)
        for name, (steps, seconds) in zip(names, results, strict=True):
            rest = [step for step in steps if step["verdict"] != "proved"]
            times.append(seconds)
            whole += not rest
            proved += len(steps) - len(rest)
            changed += len(steps)
            print(
                f"{name}: {len(steps) - len(rest)} of {len(steps)} in {seconds:.1f} s", flush=True
            )
            for step in rest[:3]:
                why = step.get("reason") or step["counterexample"]["message"]
                print(f"  {step['pass']} is {step['verdict']}: {why}")
    print(f"{whole} of {len(names)} functions are proved throughout")
    print(f"{proved} of {changed} changed steps are proved")
    print(f"the median function takes {statistics.median(times):.1f} s")


if __name__ == "__main__":
    main()
