func.func @f(%x: i32) -> memref<2x2xi32, strided<[?, 1]>> {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<8xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<8xi32>)
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2, 2], strides: [%c1, 1] : memref<8xi32> to memref<2x2xi32, strided<[?, 1]>>
  return %r : memref<2x2xi32, strided<[?, 1]>>
}
