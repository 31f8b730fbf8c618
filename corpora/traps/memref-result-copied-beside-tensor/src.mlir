func.func @f(%a: memref<2xi32>, %x: i32) -> (memref<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.splat %x : tensor<2xi32>
  return %a, %t : memref<2xi32>, tensor<2xi32>
}
