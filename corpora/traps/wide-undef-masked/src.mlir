func.func @f() -> (i64) {
  %u = llvm.mlir.undef : i128
  %z = arith.constant 0 : i128
  %a = arith.andi %u, %z : i128
  %r = arith.trunci %a : i128 to i64
  return %r : i64
}
