func.func @f(%x: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %k = tensor.splat %z : tensor<2xi32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%s = %z, %q = %k) -> (i32, tensor<2xi32>) {
    %a = tensor.extract %q[%c0] : tensor<2xi32>
    %t = tensor.insert %x into %q[%c0] : tensor<2xi32>
    scf.yield %a, %t : i32, tensor<2xi32>
  }
  return %r#0 : i32
}
