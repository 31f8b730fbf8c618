"""Prints a loop nest as an MLIR function, in the affine dialect or in scf and memref."""

from .kernels import SIZES, Kernel
from .nests import Access, Guard, Linear, Loop, Node, Program, Store


def spelled(value: Linear, names: dict[str, str]) -> str:
    parts = [names[name] + (f" * {by}" if by != 1 else "") for name, by in value.terms]
    if value.constant or not parts:
        parts.append(str(value.constant))
    return " + ".join(parts)


class Printer:
    def __init__(self, kernel: Kernel, affine: bool, sizes_from_dim: bool) -> None:
        self.kernel = kernel
        self.affine = affine
        self.sizes_from_dim = sizes_from_dim
        self.memref = f"memref<{'?x' * kernel.depth}{kernel.element}>"
        self.symbols = set(SIZES)
        self.lines: list[str] = []
        self.indent = 1

    def line(self, text: str) -> None:
        self.lines.append("  " * self.indent + text)

    def value(self, op: str) -> str:
        name = f"%v{len(self.lines)}"
        self.line(f"{name} = {op}")
        return name

    def constant(self, value: float, kind: str = "index") -> str:
        return self.value(f"arith.constant {float(value) if kind[0] == 'f' else value} : {kind}")

    def fold(self, op: str, operands: list[str], kind: str = "index") -> str:
        result = operands[0]
        for operand in operands[1:]:
            result = self.value(f"arith.{op} {result}, {operand} : {kind}")
        return result

    def index(self, value: Linear) -> str:
        parts = [
            f"%{name}" if by == 1 else self.fold("muli", [f"%{name}", self.constant(by)])
            for name, by in value.terms
        ]
        if value.constant or not parts:
            parts.append(self.constant(value.constant))
        return self.fold("addi", parts)

    def applied(self, values: list[Linear], constraints: bool = False) -> str:
        """An affine map or set of these expressions, with its operands."""
        used = dict.fromkeys(name for value in values for name, _ in value.terms)
        dims = [name for name in used if name not in self.symbols]
        symbols = [name for name in used if name in self.symbols]
        results = [spelled(value, {name: name for name in used}) for value in values]
        head = f"({', '.join(dims)})[{', '.join(symbols)}]"
        operands = f"({', '.join('%' + d for d in dims)})[{', '.join('%' + s for s in symbols)}]"
        if constraints:
            return f"affine_set<{head} : ({', '.join(r + ' >= 0' for r in results)})>{operands}"
        return f"affine_map<{head} -> ({', '.join(results)})>{operands}"

    def inline(self, value: Linear) -> str:
        names = {n: f"symbol(%{n})" if n in self.symbols else f"%{n}" for n, _ in value.terms}
        return spelled(value, names)

    def access(self, access: Access) -> str:
        subscripts = map(self.inline if self.affine else self.index, access.subscripts)
        return f"%{access.array}[{', '.join(subscripts)}] : {self.memref}"

    def store(self, store: Store) -> None:
        element, dialect = self.kernel.element, "affine" if self.affine else "memref"
        terms = [self.constant(store.constant, element)] if store.constant else []
        for weight, read in store.reads:
            factors = [self.value(f"{dialect}.load {self.access(read)}")]
            if weight != 1:
                factors.append(self.constant(weight, element))
            terms.append(self.fold("mul" + element[0], factors, element))
        total = self.fold("add" + element[0], terms, element)
        self.line(f"{dialect}.store {total}, {self.access(store.target)}")

    def guard(self, guard: Guard) -> str:
        if self.affine:
            sides = [guard.value, guard.limit - 1 - guard.value]
            return f"affine.if {self.applied(sides, constraints=True)}"
        value = self.index(guard.value)
        above = self.value(f"arith.cmpi sge, {value}, {self.constant(0)} : index")
        below = self.value(f"arith.cmpi slt, {value}, {self.index(guard.limit)} : index")
        return f"scf.if {self.fold('andi', [above, below], 'i1')}"

    def loop(self, loop: Loop) -> str:
        if self.affine and loop.parallel:
            (start,), (end,) = map(self.inline, loop.starts), map(self.inline, loop.ends)
            return f"affine.parallel (%{loop.counter}) = ({start}) to ({end}) step ({loop.step})"
        if self.affine:
            start, end = f"max {self.applied(loop.starts)}", f"min {self.applied(loop.ends)}"
            return f"affine.for %{loop.counter} = {start} to {end} step {loop.step}"
        start = self.fold("maxsi", [self.index(bound) for bound in loop.starts])
        end = self.fold("minsi", [self.index(bound) for bound in loop.ends])
        step = self.constant(loop.step)
        if loop.parallel:
            return f"scf.parallel (%{loop.counter}) = ({start}) to ({end}) step ({step})"
        return f"scf.for %{loop.counter} = {start} to {end} step {step}"

    def block(self, body: list[Node]) -> None:
        for node in body:
            if isinstance(node, Store):
                self.store(node)
                continue
            self.line((self.guard(node) if isinstance(node, Guard) else self.loop(node)) + " {")
            self.indent += 1
            self.block(node.body)
            self.indent -= 1
            self.line("}")

    def function(self, program: Program) -> str:
        arguments = [f"%{array}: {self.memref}" for array in self.kernel.arrays]
        for dimension, axis in enumerate(self.kernel.arrays["a"]):
            if self.sizes_from_dim:
                extent = self.value(f"memref.dim %a, {self.constant(dimension)} : {self.memref}")
                halo = self.constant(self.kernel.halo)
                self.line(f"%{SIZES[axis]} = arith.subi {extent}, {halo} : index")
            else:
                arguments.append(f"%{SIZES[dimension]}: index")
        for name, (size, factor) in program.rounded.items():
            rest = self.fold("remsi", [f"%{size}", self.constant(factor)])
            self.line(f"%{name} = arith.subi %{size}, {rest} : index")
            self.symbols.add(name)
        self.block(program.body)
        return "\n".join(
            [f"func.func @f({', '.join(arguments)}) {{", *self.lines, "  return", "}\n"]
        )
