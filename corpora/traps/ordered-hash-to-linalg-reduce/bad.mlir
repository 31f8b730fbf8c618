func.func @f(%a: tensor<4xi32>, %init: tensor<i32>) -> i32 {
  %c31_i32 = arith.constant 31 : i32
  %t = linalg.reduce ins(%a : tensor<4xi32>) outs(%init : tensor<i32>) dimensions = [0] (%v: i32, %h: i32) {
    %m = arith.muli %h, %c31_i32 : i32
    %s = arith.addi %m, %v : i32
    linalg.yield %s : i32
  }
  %r = tensor.extract %t[] : tensor<i32>
  return %r : i32
}
