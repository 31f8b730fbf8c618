func.func private @use(memref<2xi32>)
func.func @f(%i: index) -> i32 {
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %m = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32>
  func.call @use(%m) : (memref<2xi32>) -> ()
  %v = tensor.extract %t[%i] : tensor<2xi32>
  return %v : i32
}
