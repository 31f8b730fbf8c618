"""Checks LLVM's passes on the code that Plumb emits for each `fast` schedule."""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plumb")
    parser.add_argument("--only", default="", help="a pattern for the pipelines' names")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for path in sorted(Path("corpora/pipelines").glob("*.plumb")):
        if "schedule fast" not in path.read_text() or not re.search(options.only, path.stem):
            continue
        flags = ["--schedule=fast", "--optimized", "--json"]
        done = subprocess.run(
            [options.plumb, "check", path, *flags], capture_output=True, check=False
        )
        report = json.loads(done.stdout)
        passes = [step["pass"] for step in report["steps"]]
        steps = [s for s in report["steps"][passes.index("codegen") + 1 :] if s["changed"]]
        verdicts = Counter(step["verdict"] for step in steps)
        total += verdicts
        print(f"{path.stem}: {verdicts['proved']} of {len(steps)} in {report['seconds']:.0f} s")
        for step in steps:
            if step["verdict"] != "proved":
                why = step.get("reason") or step["counterexample"]["message"]
                print(f"  {step['pass']} on {step['function']} is {step['verdict']}: {why}")
    print(f"{total['proved']} of {total.total()} changed steps are proved")
    print(f"{total['refuted']} are refuted")


if __name__ == "__main__":
    main()
