"""Random stencil kernels, and their dependences."""

import itertools
import random
from dataclasses import dataclass

from .nests import Access, Linear, Loop, Memory, Node, Program, Store, sample, variable

COUNTERS = ("i", "j", "k")
SIZES = ("n", "m", "p")
LONGEST_DISTANCE = 7

Vector = tuple[int, ...]


@dataclass(frozen=True)
class Reference:
    """An array's element, at an offset from the iteration along each loop."""

    array: str
    offsets: Vector


@dataclass(frozen=True)
class Statement:
    target: Reference
    constant: float
    reads: tuple[tuple[float, Reference], ...]


@dataclass(frozen=True)
class Dependence:
    """Statement `sink` must follow `source`, whose iteration is `distance` before its own."""

    source: int
    sink: int
    distance: Vector


def is_forward(distance: Vector) -> bool:
    return distance >= (0,) * len(distance)


@dataclass(frozen=True)
class Kernel:
    depth: int
    element: str
    # For each array, the loop that each of its dimensions follows.
    arrays: dict[str, Vector]
    statements: list[Statement]
    # Whether each statement has a nest of its own.
    separate: bool
    # The greatest offset.
    halo: int

    def counters(self) -> list[Linear]:
        return [variable(name) for name in COUNTERS[: self.depth]]

    def store(self, statement: Statement, iteration: list[Linear]) -> Node:
        def access(reference: Reference) -> Access:
            axes = self.arrays[reference.array]
            return Access(reference.array, tuple(iteration[a] + reference.offsets[a] for a in axes))

        reads = tuple((weight, access(read)) for weight, read in statement.reads)
        return Store(access(statement.target), statement.constant, reads)

    def stores(self, iteration: list[Linear]) -> list[Node]:
        return [self.store(statement, iteration) for statement in self.statements]

    def program(self) -> Program:
        stores = self.stores(self.counters())
        bodies = [[store] for store in stores] if self.separate else [stores]
        return Program([loop for body in bodies for loop in nest(range(self.depth), body)])

    def dependences(self) -> list[Dependence]:
        """All of them: flow, anti and output. Each has one distance, whatever the sizes."""
        found = []
        for (first, writer), (second, other) in itertools.product(
            enumerate(self.statements), repeat=2
        ):
            for touched in (other.target, *(read for _, read in other.reads)):
                if touched.array != writer.target.array:
                    continue
                pairs = zip(writer.target.offsets, touched.offsets, strict=True)
                distance = tuple(written - used for written, used in pairs)
                if first != second and (self.separate or not any(distance)):
                    writer_leads = first < second
                elif any(distance):
                    writer_leads = is_forward(distance)
                else:
                    continue
                backwards = Dependence(second, first, tuple(-d for d in distance))
                found.append(Dependence(first, second, distance) if writer_leads else backwards)
        return found

    def shape(self, array: str, sizes: Vector) -> Vector:
        return tuple(sizes[axis] + self.halo for axis in self.arrays[array])

    def memory(self, sizes: Vector) -> Memory:
        rng = random.Random(0)
        return {
            array: {
                place: sample(self.element, rng)
                for place in itertools.product(*map(range, self.shape(array, sizes)))
            }
            for array in self.arrays
        }


def nest(axes: range | Vector, body: list[Node], parallel: int | None = None) -> list[Node]:
    """Whole loops over these axes, the first outermost."""
    for axis in reversed(axes):
        ends = [variable(SIZES[axis])]
        body = [Loop(COUNTERS[axis], [Linear()], ends, body, parallel=axis == parallel)]
    return body


def random_kernel(rng: random.Random, depth: int, statements: int, separate: bool) -> Kernel:
    element = rng.choice(("i32", "i32", "i64", "f32", "f32", "f64"))
    halo = rng.randint(1, LONGEST_DISTANCE)
    arrays = {
        name: tuple(rng.sample(range(depth), depth) if rng.random() < 0.2 else range(depth))
        for name in "abc"[: rng.randint(1, 3)]
    }
    # Offsets of only 0 and the halo leave no short dependence to give the fault away.
    offsets = rng.choice(((0, halo), range(halo + 1)))
    moves = [rng.random() < 0.8 for _ in range(depth)]
    weights = (0.5, 0.25, -0.5) if element[0] == "f" else (1, 1, 2, 3, -1)

    def reference() -> Reference:
        along = tuple(rng.choice(offsets) if moving else 0 for moving in moves)
        return Reference(rng.choice(list(arrays)), along)

    def statement() -> Statement:
        reads = tuple((rng.choice(weights), reference()) for _ in range(rng.randint(1, 2)))
        return Statement(reference(), rng.choice((0, 0, 1, 2, 5)), reads)

    return Kernel(depth, element, arrays, [statement() for _ in range(statements)], separate, halo)
