func.func @f(%x: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %t = tensor.insert %x into %k[%c0] : tensor<2xi32>
  %a = tensor.extract %t[%c0] : tensor<2xi32>
  %b = tensor.extract %t[%c1] : tensor<2xi32>
  %r = arith.subi %a, %b : i32
  return %r : i32
}
