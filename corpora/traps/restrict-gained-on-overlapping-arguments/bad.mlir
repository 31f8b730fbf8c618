func.func @f(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %s = bufferization.to_tensor %a restrict : memref<i32> to tensor<i32>
  %t = bufferization.to_tensor %b restrict : memref<i32> to tensor<i32>
  %u = tensor.extract %s[] : tensor<i32>
  %v = tensor.extract %t[] : tensor<i32>
  %w = arith.addi %u, %v : i32
  return %w : i32
}
