func.func @f(%x: i32, %n: index) -> i32 {
  %c1_i32 = arith.constant 1 : i32
  %r = affine.for %i = 5 to 8 iter_args(%s = %x) -> (i32) {
    %t = arith.addi %s, %c1_i32 : i32
    affine.yield %t : i32
  }
  return %r : i32
}
