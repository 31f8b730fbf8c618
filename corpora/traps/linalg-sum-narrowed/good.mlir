func.func @f(%a: tensor<?xi8>) -> i32 {
  %z = arith.constant dense<0> : tensor<i64>
  %t = linalg.reduce ins(%a : tensor<?xi8>) outs(%z : tensor<i64>) dimensions = [0] (%v: i8, %s: i64) {
    %w = arith.extui %v : i8 to i64
    %n = arith.addi %s, %w : i64
    linalg.yield %n : i64
  }
  %e = tensor.extract %t[] : tensor<i64>
  %r = arith.trunci %e : i64 to i32
  return %r : i32
}
