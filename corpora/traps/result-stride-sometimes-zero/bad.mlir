func.func @f(%x: i32, %p: i1) -> memref<3xi32, strided<[?], offset: ?>> {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  %s = arith.select %p, %c1, %c0 : index
  %r = memref.reinterpret_cast %m to offset: [%c0], sizes: [3], strides: [%s] : memref<4xi32> to memref<3xi32, strided<[?], offset: ?>>
  return %r : memref<3xi32, strided<[?], offset: ?>>
}
