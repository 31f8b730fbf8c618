func.func @f(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %r = tensor.extract %t[%c0] : tensor<4xi32>
  memref.dealloc %m : memref<4xi32>
  return %r : i32
}
