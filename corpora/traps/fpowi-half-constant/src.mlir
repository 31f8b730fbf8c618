func.func @f() -> f16 {
  %cm1_f16 = arith.constant -1.0 : f16
  %c2049_i32 = arith.constant 2049 : i32
  %r = math.fpowi %cm1_f16, %c2049_i32 : f16, i32
  return %r : f16
}
