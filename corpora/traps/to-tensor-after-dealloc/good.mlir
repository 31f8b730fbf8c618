func.func @f(%x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %r = tensor.extract %t[%c1] : tensor<4xi32>
  memref.dealloc %m : memref<4xi32>
  return %r : i32
}
