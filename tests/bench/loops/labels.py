"""Says whether a transformation is wrong or right, by running both sides."""

import itertools
import math

from .kernels import SIZES, Vector
from .nests import evaluate
from .transformations import Transformed


def difference(pair: Transformed, sizes: Vector) -> str | None:
    """An element that the two sides leave different. Both must stay in bounds."""
    kernel, named = pair.kernel, dict(zip(SIZES, sizes, strict=False))
    initial = kernel.memory(sizes)
    before = evaluate(kernel.program(), named, kernel.element, initial)
    after = evaluate(pair.after, named, kernel.element, initial)
    for array, cells in before.items():
        for place, value in cells.items():
            if after[array][place] != value:
                return f"at {named}, {array}{list(place)} is {after[array][place]}, not {value}"
    return None


def past_one_tile(pair: Transformed, sizes: Vector) -> list[Vector]:
    """These sizes, and then each with one of them a tile longer."""
    return [sizes] + [
        (*sizes[:axis], size + pair.tiles[axis], *sizes[axis + 1 :])
        for axis, size in enumerate(sizes)
        if pair.tiles[axis]
    ]


def witness(pair: Transformed) -> str | None:
    """A broken dependence is not enough, since the value that it carries may be overwritten."""
    broken = [d.distance for d in pair.kernel.dependences() if not pair.keeps(d)]
    candidates = {
        sizes
        for distance in broken
        for sizes in past_one_tile(pair, tuple(abs(d) + 1 for d in distance))
    }
    for sizes in sorted(candidates, key=lambda sizes: (math.prod(sizes), sizes)):
        if found := difference(pair, sizes):
            return found
    return None


def is_right(pair: Transformed) -> bool:
    """Whether it has dependences and keeps them all. Evaluation guards against a slip in that."""
    dependences = pair.kernel.dependences()
    if not dependences or not all(map(pair.keeps, dependences)):
        return False
    depth = pair.kernel.depth
    longest = tuple(max(abs(d.distance[axis]) for d in dependences) + 2 for axis in range(depth))
    for sizes in (*itertools.product((0, 1), repeat=depth), *past_one_tile(pair, longest)):
        if found := difference(pair, sizes):
            raise AssertionError(f"'{pair.what}' keeps every dependence, yet {found}")
    return True
