func.func @f(%m: memref<4xi32>, %o: memref<4xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %k = bufferization.clone %m : memref<4xi32> to memref<4xi32>
  memref.store %x, %o[%c1] : memref<4xi32>
  %r = memref.load %k[%c1] : memref<4xi32>
  memref.dealloc %k : memref<4xi32>
  return %r : i32
}
