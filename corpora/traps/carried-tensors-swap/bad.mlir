func.func @f(%x: i32, %y: i32, %n: index) -> (tensor<1xi32>, tensor<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = tensor.splat %x : tensor<1xi32>
  %e = tensor.splat %y : tensor<1xi32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %k, %b = %e) -> (tensor<1xi32>, tensor<1xi32>) {
    scf.yield %b, %b : tensor<1xi32>, tensor<1xi32>
  }
  return %r#0, %r#1 : tensor<1xi32>, tensor<1xi32>
}
