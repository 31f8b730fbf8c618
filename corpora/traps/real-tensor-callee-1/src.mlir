func.func private @use(memref<4xi32>)
func.func @f(%x: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%x : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %m = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32>
  func.call @use(%m) : (memref<4xi32>) -> ()
  %v = tensor.extract %t[%c1] : tensor<4xi32>
  return %v : i32
}
