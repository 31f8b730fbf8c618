"""Loop nests with affine bounds and subscripts, and an evaluator that owes nothing to Plumb."""

import random
import struct
from dataclasses import dataclass, field

Values = dict[str, int]
Memory = dict[str, dict[tuple[int, ...], float]]


@dataclass(frozen=True)
class Linear:
    terms: tuple[tuple[str, int], ...] = ()
    constant: int = 0

    def __add__(self, other: "Linear | int") -> "Linear":
        if isinstance(other, int):
            return Linear(self.terms, self.constant + other)
        terms = dict(self.terms)
        for name, factor in other.terms:
            terms[name] = terms.get(name, 0) + factor
        kept = tuple((name, factor) for name, factor in terms.items() if factor)
        return Linear(kept, self.constant + other.constant)

    def __mul__(self, by: int) -> "Linear":
        return Linear(tuple((name, factor * by) for name, factor in self.terms), self.constant * by)

    def __sub__(self, other: "Linear | int") -> "Linear":
        return self + other * -1

    def at(self, values: Values) -> int:
        total = self.constant
        for name, factor in self.terms:
            total += factor * values[name]
        return total


def variable(name: str) -> Linear:
    return Linear(((name, 1),))


@dataclass(frozen=True)
class Access:
    array: str
    subscripts: tuple[Linear, ...]


@dataclass(frozen=True)
class Store:
    """Stores the constant plus each read times its weight, summed from left to right."""

    target: Access
    constant: float
    reads: tuple[tuple[float, Access], ...]


@dataclass(frozen=True)
class Guard:
    """Runs the body if 0 <= value < limit."""

    value: Linear
    limit: Linear
    body: list["Node"]


@dataclass(frozen=True)
class Loop:
    """Counts from the greatest of `starts` to below the least of `ends`."""

    counter: str
    starts: list[Linear]
    ends: list[Linear]
    body: list["Node"]
    step: int = 1
    parallel: bool = False


Node = Store | Guard | Loop


@dataclass(frozen=True)
class Program:
    body: list[Node]
    # Each name stands for a size rounded towards zero to a multiple of a factor.
    rounded: dict[str, tuple[str, int]] = field(default_factory=dict)


def narrowed(value: float, element: str) -> float:
    if element == "f32":
        return struct.unpack("f", struct.pack("f", value))[0]
    return value if element == "f64" else value % 2 ** int(element[1:])


def sample(element: str, rng: random.Random) -> float:
    return rng.randrange(1, 2**15) / 8 if element[0] == "f" else rng.randrange(1, 2**15)


def evaluate(program: Program, sizes: Values, element: str, initial: Memory) -> Memory:
    """The final memory. An access out of bounds raises KeyError.

    A parallel loop runs backwards, which is one of the orders that it allows.
    """
    memory = {name: dict(cells) for name, cells in initial.items()}
    values = dict(sizes)
    for name, (size, factor) in program.rounded.items():
        values[name] = int(sizes[size] / factor) * factor

    def place(access: Access) -> tuple[int, ...]:
        subscripts = tuple(subscript.at(values) for subscript in access.subscripts)
        if subscripts not in memory[access.array]:
            raise KeyError(f"{access.array}{list(subscripts)} is out of bounds at {sizes}")
        return subscripts

    def run(body: list[Node]) -> None:
        for node in body:
            if isinstance(node, Store):
                total = node.constant
                for weight, read in node.reads:
                    term = narrowed(weight * memory[read.array][place(read)], element)
                    total = narrowed(total + term, element)
                memory[node.target.array][place(node.target)] = total
            elif isinstance(node, Guard):
                if 0 <= node.value.at(values) < node.limit.at(values):
                    run(node.body)
            else:
                start = max(bound.at(values) for bound in node.starts)
                counts = range(start, min(bound.at(values) for bound in node.ends), node.step)
                for count in reversed(counts) if node.parallel else counts:
                    values[node.counter] = count
                    run(node.body)

    run(program.body)
    return memory
