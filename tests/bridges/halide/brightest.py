"""Tuples: the brightest pixel of each row and where it is, and two outputs from them."""

import halide as hl

image = hl.ImageParam(hl.UInt(8), 2, "image")
x, y = hl.Var("x"), hl.Var("y")
r = hl.RDom([(image.dim(0).min(), image.dim(0).extent())], "r")

best = hl.Func("best")
best[y] = (hl.cast(hl.UInt(8), 0), 0)
brighter = image[r.x, y] > best[y][0]
best[y] = (hl.max(best[y][0], image[r.x, y]), hl.select(brighter, r.x, best[y][1]))

gap = hl.Func("gap")
gap[x, y] = (best[y][0] - image[x, y], hl.cast(hl.Int(16), x - best[y][1]))

gap.parallel(y).vectorize(x, 4, hl.TailStrategy.GuardWithIf)
best.compute_at(gap, y)
gap.compile_to_module([image], "brightest")
