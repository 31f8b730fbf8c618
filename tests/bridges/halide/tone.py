"""Casts: a tone curve in floats, a table that the data index, and a blend in fixed point."""

import halide as hl

image = hl.ImageParam(hl.UInt(8), 2, "image")
gain = hl.Param(hl.Float(32), "gain")
share = hl.Param(hl.UInt(8), "share")
x, y, level = hl.Var("x"), hl.Var("y"), hl.Var("level")

curve = hl.Func("curve")
scaled = hl.cast(hl.Float(32), level) * gain + 0.5
curve[level] = hl.cast(hl.UInt(8), hl.clamp(scaled, 0.0, 255.0))

toned = hl.cast(hl.UInt(16), curve[hl.cast(hl.Int(32), image[x, y] >> 4)])
plain = hl.cast(hl.UInt(16), image[x, y])
blend = hl.Func("blend")
blend[x, y] = hl.cast(hl.UInt(8), (toned * share + plain * (255 - share) + 128) >> 8)

curve.compute_root()
blend.vectorize(x, 4).parallel(y)
host = hl.get_host_target()
blend.compile_to_module(
    [image, gain, share], "tone", host.with_feature(hl.TargetFeature.StrictFloat)
)
