func.func @f(%m: memref<4xi32>, %new: tensor<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  bufferization.materialize_in_destination %new in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %r = tensor.extract %t[%c0] : tensor<4xi32>
  return %r : i32
}
