func.func @f(%a: memref<i32>, %b: memref<i32>, %x: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  affine.store %x, %a[] : memref<i32>
  affine.store %c0_i32, %b[] : memref<i32>
  return %x : i32
}
