func.func @f(%a: memref<4xi32>, %b: memref<8xi32>, %x: i32, %y: i32) {
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  memref.store %x, %a[%c1] : memref<4xi32>
  memref.store %y, %b[%c6] : memref<8xi32>
  return
}
