func.func @f(%x: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %k = tensor.splat %z : tensor<2xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %z) -> i32 {
    %a = tensor.extract %k[%c0] : tensor<2xi32>
    %t = tensor.insert %x into %k[%c0] : tensor<2xi32>
    scf.yield %a : i32
  }
  return %r : i32
}
