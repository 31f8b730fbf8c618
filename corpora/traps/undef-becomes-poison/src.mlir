func.func @f(%x: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %u = llvm.mlir.undef : i32
  %z = arith.andi %u, %c0_i32 : i32
  %r = arith.ori %z, %x : i32
  return %r : i32
}
