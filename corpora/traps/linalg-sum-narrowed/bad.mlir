func.func @f(%a: tensor<?xi8>) -> i32 {
  %z = arith.constant dense<0> : tensor<i16>
  %t = linalg.reduce ins(%a : tensor<?xi8>) outs(%z : tensor<i16>) dimensions = [0] (%v: i8, %s: i16) {
    %w = arith.extui %v : i8 to i16
    %n = arith.addi %s, %w : i16
    linalg.yield %n : i16
  }
  %e = tensor.extract %t[] : tensor<i16>
  %r = arith.extui %e : i16 to i32
  return %r : i32
}
