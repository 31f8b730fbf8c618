func.func @f(%a: tensor<?xi8>) -> i32 {
  %z = arith.constant dense<0> : tensor<i32>
  %t = linalg.reduce ins(%a : tensor<?xi8>) outs(%z : tensor<i32>) dimensions = [0] (%v: i8, %s: i32) {
    %w = arith.extui %v : i8 to i32
    %n = arith.addi %s, %w : i32
    linalg.yield %n : i32
  }
  %e = tensor.extract %t[] : tensor<i32>
  return %e : i32
}
