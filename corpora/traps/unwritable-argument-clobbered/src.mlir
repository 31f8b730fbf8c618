func.func @f(%t: tensor<4xi32> {bufferization.writable = false}, %x: i32) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = tensor.insert %x into %t[%c0] : tensor<4xi32>
  return %r : tensor<4xi32>
}
