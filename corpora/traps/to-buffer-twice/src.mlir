func.func @f(%t: tensor<4xi32>, %from: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %q = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
  %p = memref.alloca() : memref<4xi32>
  memref.copy %from, %p : memref<4xi32> to memref<4xi32>
  %r = memref.load %q[%c0] : memref<4xi32>
  return %r : i32
}
