func.func @f() -> (i64) {
  %u = llvm.mlir.undef : i64
  %w = arith.extui %u : i64 to i128
  %z = arith.constant 64 : i128
  %a = arith.shli %w, %z : i128
  %r = arith.trunci %a : i128 to i64
  return %r : i64
}
