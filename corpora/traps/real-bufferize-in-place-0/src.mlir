func.func @f(%m: memref<4xi32>, %x: i32) {
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %s = tensor.extract_slice %t[0] [3] [1] : tensor<4xi32> to tensor<3xi32>
  %r = tensor.insert_slice %s into %t[1] [3] [1] : tensor<3xi32> into tensor<4xi32>
  bufferization.materialize_in_destination %r in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}
