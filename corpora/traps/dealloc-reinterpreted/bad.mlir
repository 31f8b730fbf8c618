func.func @f(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<8xi32>
  %h = memref.reinterpret_cast %m to offset: [4], sizes: [4], strides: [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 4>>
  memref.store %x, %h[%c0] : memref<4xi32, strided<[1], offset: 4>>
  %r = memref.load %m[%c4] : memref<8xi32>
  memref.dealloc %h : memref<4xi32, strided<[1], offset: 4>>
  return %r : i32
}
