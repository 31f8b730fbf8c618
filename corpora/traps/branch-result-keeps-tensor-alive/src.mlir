func.func @f(%x: i32, %y: i32, %c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = tensor.splat %y : tensor<2xi32>
  %e = tensor.splat %y : tensor<2xi32>
  %v = scf.if %c -> tensor<2xi32> {
    scf.yield %k : tensor<2xi32>
  } else {
    scf.yield %e : tensor<2xi32>
  }
  %t = tensor.insert %x into %k[%c0] : tensor<2xi32>
  %a = tensor.extract %v[%c0] : tensor<2xi32>
  return %a : i32
}
