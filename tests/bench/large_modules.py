"""How the cost of `plumb check` grows with the functions in a module.

Exits with 1 if ten times the functions take more than twelve times the memory.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COUNTS = (300, 3000)
MOST_GROWTH = 12

FUNCTION = """memref.global @g{i} : memref<4xi32> = dense<{i}>
func.func private @e{i}(i32)
func.func @f{i}(%a: i32) -> i32 {{
  %zero = arith.constant 0 : i32
  %g = memref.get_global @g{i} : memref<4xi32>
  %v = affine.load %g[1] : memref<4xi32>
  %same = arith.addi %a, %zero : i32
  func.call @e{i}(%same) : (i32) -> ()
  %product = arith.muli %same, %v : i32
  return %product : i32
}}
"""


def measure(plumb: str, count: int) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder) / "module.mlir"
        module.write_text("".join(FUNCTION.format(i=i) for i in range(count)))
        command = [plumb, "check", module, "--pass-pipeline=canonicalize", "--require=proved"]
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"the module of {count} functions was not proved")
        return time.monotonic() - start, usage.ru_maxrss / 1024


def main() -> int:
    memory = []
    for count in COUNTS:
        seconds, megabytes = measure(sys.argv[1], count)
        memory.append(megabytes)
        print(f"{count:5} functions: {seconds:5.1f} s, {megabytes:4.0f} MB")
    growth = memory[1] / memory[0]
    print(f"ten times the functions take {growth:.1f} times the memory")
    return int(growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
