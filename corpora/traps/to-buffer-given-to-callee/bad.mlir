func.func private @scramble(memref<4xi32>)
func.func @f(%t: tensor<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %b = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
  call @scramble(%b) : (memref<4xi32>) -> ()
  %r = tensor.extract %t[%c0] : tensor<4xi32>
  return %r : i32
}
