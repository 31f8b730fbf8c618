func.func @f(%x: i32, %y: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %t = tensor.from_elements %x, %x : tensor<2xi32>
  %o = builtin.unrealized_conversion_cast %t : tensor<2xi32> to memref<2xi32>
  %u = tensor.insert %y into %t[%c0] : tensor<2xi32>
  %b = builtin.unrealized_conversion_cast %o : memref<2xi32> to tensor<2xi32>
  %old = tensor.extract %b[%c0] : tensor<2xi32>
  %new = tensor.extract %u[%c0] : tensor<2xi32>
  return %old, %new : i32, i32
}
