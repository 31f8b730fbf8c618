func.func @f(%a: memref<4xi32>, %b: memref<8xi32>, %x: i32, %y: i32) {
  %c6 = arith.constant 6 : index
  %c1 = arith.constant 1 : index
  memref.store %y, %b[%c6] : memref<8xi32>
  memref.store %x, %a[%c1] : memref<4xi32>
  return
}
