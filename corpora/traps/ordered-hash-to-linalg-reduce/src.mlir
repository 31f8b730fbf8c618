func.func @f(%a: tensor<4xi32>, %init: tensor<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c31_i32 = arith.constant 31 : i32
  %z = tensor.extract %init[] : tensor<i32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%h = %z) -> i32 {
    %v = tensor.extract %a[%i] : tensor<4xi32>
    %m = arith.muli %h, %c31_i32 : i32
    %s = arith.addi %m, %v : i32
    scf.yield %s : i32
  }
  return %r : i32
}
