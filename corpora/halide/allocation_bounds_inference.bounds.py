# refuted: allocation bounds inference (bounds): store to f0$0(0, -1) outside [0, 1] x [0, 0]
import halide as hl

x = hl.Var("x")
y = hl.Var("y")
f0 = hl.Func("f0")
f0[x, y] = x
f1 = hl.Func("f1")
f1[x, y] = f0[1, 0 - y]
r1 = hl.RDom([(0, 0)], "r1")
f1[x, y] = f1[x, y] + f0[r1.x, y]
f2 = hl.Func("f2")
f2[x, y] = f1[x, y]

v1 = hl.Var("v1")
f2.split(y, y, v1, 2, hl.TailStrategy(4))  # hl.TailStrategy(4) is PredicateStores
f0.compute_at(f2, v1).store_at(f2, y)

pipeline = hl.Pipeline([f2])
arguments = []
host = hl.get_host_target()
target = hl.Target(host.os, host.arch, host.bits).with_feature(hl.TargetFeature.StrictFloat)

import itertools
import sys


def points(shape):
    for point in itertools.product(*(range(m, m + n) for m, n in reversed(shape))):
        yield list(reversed(point))


def buffer(element, shape, values=()):
    made = hl.Buffer(element, [n for _, n in shape])
    if shape:
        made.set_min([m for m, _ in shape])
    for point, value in zip(points(shape), values):
        made[point] = value
    return made


def test(inputs, outputs):
    """A shape has a minimum and an extent for each dimension. The first varies fastest."""
    for argument, value in zip(arguments, inputs):
        argument.set(value)
    results = [buffer(element, shape) for _, element, shape, _ in outputs]
    pipeline.realize(results if results[1:] else results[0], target)
    for result, (name, _, shape, values) in zip(results, outputs):
        for point, right in zip(points(shape), values):
            value = result[point]
            if right is not None and value != right and (value == value or right == right):
                print(f"wrong: {name}{point} is {value}, not {right}")
                sys.exit(1)


pipeline.compile_jit(target)
print("compiled; running it", flush=True)
test(
    [],
    [("f2", hl.Int(32), [(0, 1), (0, 1)], [1])],
)
print("every value is right")
