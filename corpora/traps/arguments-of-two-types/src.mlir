func.func @f(%a: memref<i32>, %b: memref<4xi8>, %x: i32) -> i32 {
  %c0_i8 = arith.constant 0 : i8
  %c1 = arith.constant 1 : index
  memref.store %x, %a[] : memref<i32>
  memref.store %c0_i8, %b[%c1] : memref<4xi8>
  %r = memref.load %a[] : memref<i32>
  return %r : i32
}
