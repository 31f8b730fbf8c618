func.func @f(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  memref.store %c1_i32, %a[] : memref<i32>
  memref.store %c2_i32, %b[] : memref<i32>
  %r = memref.load %a[] : memref<i32>
  return %r : i32
}
