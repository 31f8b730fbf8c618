func.func @f(%t: memref<4xi32, strided<[?], offset: ?>>, %x: i32) -> memref<4xi32> {
  %c1 = arith.constant 1 : index
  %r = memref.alloc() : memref<4xi32>
  memref.copy %t, %r : memref<4xi32, strided<[?], offset: ?>> to memref<4xi32>
  memref.store %x, %r[%c1] : memref<4xi32>
  return %r : memref<4xi32>
}
