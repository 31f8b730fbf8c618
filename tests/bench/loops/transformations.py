"""Loop transformations, applied whether or not they are legal."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from .kernels import (
    COUNTERS,
    LONGEST_DISTANCE,
    SIZES,
    Dependence,
    Kernel,
    Vector,
    is_forward,
    nest,
    random_kernel,
)
from .nests import Guard, Linear, Loop, Node, Program, variable


@dataclass(frozen=True)
class Transformed:
    kernel: Kernel
    after: Program
    what: str
    # True only if the dependence is kept at every size.
    keeps: Callable[[Dependence], bool]
    # The length of a tile along each loop; a fault may need a size past it.
    tiles: Vector = (0, 0, 0)


def one_nest(rng: random.Random, least_depth: int) -> Kernel:
    return random_kernel(rng, rng.randint(least_depth, 3), rng.randint(1, 2), separate=False)


def fusion(rng: random.Random) -> Transformed:
    kernel = random_kernel(rng, rng.randint(1, 3), rng.choice((2, 2, 3)), separate=True)
    shared = rng.randint(1, kernel.depth)
    inner = range(shared, kernel.depth)
    body = [node for store in kernel.stores(kernel.counters()) for node in nest(inner, [store])]
    after = Program(nest(range(shared), body))
    what = f"fuse the outer {shared} of {kernel.depth} loops"
    return Transformed(kernel, after, what, lambda d: is_forward(d.distance[:shared]))


def distribution(rng: random.Random) -> Transformed:
    kernel = random_kernel(rng, rng.randint(1, 3), rng.choice((2, 2, 3)), separate=False)
    shared = rng.randrange(kernel.depth)
    inner = range(shared, kernel.depth)
    body = [node for store in kernel.stores(kernel.counters()) for node in nest(inner, [store])]
    after = Program(nest(range(shared), body))
    what = f"distribute loop {COUNTERS[shared]}"
    return Transformed(
        kernel, after, what, lambda d: d.source <= d.sink or any(d.distance[:shared])
    )


def interchange(rng: random.Random) -> Transformed:
    kernel = one_nest(rng, 2)
    order = tuple(range(kernel.depth))
    while order == tuple(sorted(order)):
        order = tuple(rng.sample(order, kernel.depth))
    after = Program(nest(order, kernel.stores(kernel.counters())))
    what = "reorder to " + ", ".join(COUNTERS[axis] for axis in order)
    return Transformed(
        kernel, after, what, lambda d: is_forward(tuple(d.distance[a] for a in order))
    )


def is_carried(dependence: Dependence, axis: int) -> bool:
    return dependence.distance[axis] != 0 and not any(dependence.distance[:axis])


def reversal(rng: random.Random) -> Transformed:
    kernel = one_nest(rng, 1)
    axis = rng.randrange(kernel.depth)
    iteration = kernel.counters()
    iteration[axis] = variable(SIZES[axis]) - 1 - iteration[axis]
    after = Program(nest(range(kernel.depth), kernel.stores(iteration)))
    what = f"reverse loop {COUNTERS[axis]}"
    return Transformed(kernel, after, what, lambda d: not is_carried(d, axis))


def parallelisation(rng: random.Random) -> Transformed:
    kernel = one_nest(rng, 1)
    axis = rng.randrange(kernel.depth)
    after = Program(nest(range(kernel.depth), kernel.stores(kernel.counters()), parallel=axis))
    what = f"run loop {COUNTERS[axis]} in parallel"
    return Transformed(kernel, after, what, lambda d: not is_carried(d, axis))


def tiling(rng: random.Random) -> Transformed:
    """Separate nests share their loops over tiles."""
    depth = rng.randint(1, 3)
    separate = depth == 1 or rng.random() < 0.2
    kernel = random_kernel(rng, depth, 2 if separate else rng.randint(1, 2), separate)
    tiles = tuple(rng.choice((2 ** rng.randint(1, 6), rng.randint(2, 64))) for _ in range(depth))

    def points(body: list[Node]) -> list[Node]:
        for axis in reversed(range(depth)):
            start = variable("t" + COUNTERS[axis])
            ends = [start + tiles[axis], variable(SIZES[axis])]
            body = [Loop(COUNTERS[axis], [start], ends, body)]
        return body

    stores = kernel.stores(kernel.counters())
    body = [node for store in stores for node in points([store])] if separate else points(stores)
    for axis in reversed(range(depth)):
        body = [Loop("t" + COUNTERS[axis], [Linear()], [variable(SIZES[axis])], body, tiles[axis])]
    what = "tile by " + "x".join(map(str, tiles))
    return Transformed(kernel, Program(body), what, lambda d: min(d.distance) >= 0, tiles)


def skewing(rng: random.Random) -> Transformed:
    """The outer loop becomes one over the wavefronts w = j + factor * i."""
    kernel = one_nest(rng, 2)
    factor = rng.choice((1, 1, 2, 3, 4))
    n, m, w = variable("n"), variable("m"), variable("w")
    iteration = kernel.counters()
    iteration[1] = w - iteration[0] * factor
    body = nest(range(2, kernel.depth), kernel.stores(iteration))
    if factor == 1:
        front: list[Node] = [Loop("i", [Linear(), w - m + 1], [n, w + 1], body)]
    else:
        front = nest(range(1), [Guard(iteration[1], m, body)])
    after = Program([Loop("w", [Linear()], [m + n * factor], front)])
    what = f"skew by {factor} and interchange"
    return Transformed(kernel, after, what, lambda d: d.distance[1] + factor * d.distance[0] >= 0)


def unroll_and_jam(rng: random.Random) -> Transformed:
    kernel = one_nest(rng, 2)
    factor = rng.randint(2, 8)
    i, *rest = kernel.counters()
    inner = range(1, kernel.depth)
    jammed = [store for copy in range(factor) for store in kernel.stores([i + copy, *rest])]
    whole = variable("whole")
    main = Loop("i", [Linear()], [whole], nest(inner, jammed), factor)
    remainder = Loop("i", [whole], [variable("n")], nest(inner, kernel.stores([i, *rest])))
    return Transformed(
        kernel,
        Program([main, remainder], {"whole": ("n", factor)}),
        f"unroll by {factor} and jam",
        lambda d: d.distance[0] >= factor or is_forward(d.distance[1:]),
        (factor, 0, 0),
    )


def shifting(rng: random.Random) -> Transformed:
    """The second nest is fused with the first, some iterations behind it."""
    kernel = random_kernel(rng, rng.randint(1, 3), 2, separate=True)
    shift = rng.randint(1, LONGEST_DISTANCE - 1)
    i, *rest = kernel.counters()
    n = variable("n")
    body: list[Node] = [
        Guard(at, n, nest(range(1, kernel.depth), [kernel.store(statement, [at, *rest])]))
        for statement, at in zip(kernel.statements, (i, i - shift), strict=True)
    ]
    after = Program([Loop("i", [Linear()], [n + shift], body)])
    what = f"shift by {shift} and fuse"
    return Transformed(kernel, after, what, lambda d: d.distance[0] + shift >= 0, (shift, 0, 0))


TRANSFORMATIONS: dict[str, Callable[[random.Random], Transformed]] = {
    "fusion": fusion,
    "distribution": distribution,
    "interchange": interchange,
    "reversal": reversal,
    "tiling": tiling,
    "skewing": skewing,
    "unroll-and-jam": unroll_and_jam,
    "shifting": shifting,
    "parallelisation": parallelisation,
}
