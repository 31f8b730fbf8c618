func.func @f(%x: i16) -> i32 {
  %c16_i32 = arith.constant 16 : i32
  %c0_i32 = arith.constant 0 : i32
  %u = llvm.mlir.undef : i32
  %h = arith.shli %u, %c16_i32 : i32
  %w = arith.extui %x : i16 to i32
  return %c0_i32 : i32
}
