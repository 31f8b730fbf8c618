func.func @f(%t: memref<4xi32> {bufferization.writable = false}, %x: i32) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %x, %t[%c0] : memref<4xi32>
  return %t : memref<4xi32>
}
