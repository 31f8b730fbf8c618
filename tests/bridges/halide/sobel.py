"""Boundary conditions: gradients of an image that is mirrored one way and padded the other."""

import halide as hl

image = hl.ImageParam(hl.UInt(8), 2, "image")
x, y, xi, yi = (hl.Var(name) for name in ("x", "y", "xi", "yi"))

mirrored = hl.BoundaryConditions.mirror_interior(image)
padded = hl.BoundaryConditions.constant_exterior(image, 7)
repeated = hl.BoundaryConditions.repeat_edge(image)

across = hl.Func("across")
across[x, y] = hl.cast(hl.Int(16), repeated[x + 1, y]) - hl.cast(hl.Int(16), repeated[x - 1, y])
down = hl.absd(mirrored[x, y + 1], padded[x, y - 1])

edges = hl.Func("edges")
edges[x, y] = hl.abs(across[x, y - 1] + 2 * across[x, y] + across[x, y + 1]) + down

edges.tile(x, y, xi, yi, 4, 2).vectorize(xi)
across.compute_at(edges, x).vectorize(x, 4)
edges.compile_to_module([image], "sobel")
