func.func @f(%a: tensor<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %t = bufferization.alloc_tensor() copy(%a) : tensor<4xi32>
  %r = tensor.extract %t[%c0] : tensor<4xi32>
  bufferization.dealloc_tensor %t : tensor<4xi32>
  return %r : i32
}
