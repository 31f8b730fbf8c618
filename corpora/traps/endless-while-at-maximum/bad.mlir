func.func @f(%n: i8) -> i8 {
  %c0_i8 = arith.constant 0 : i8
  %c1_i8 = arith.constant 1 : i8
  %r = scf.while (%i = %c0_i8) : (i8) -> i8 {
    %more = arith.cmpi ule, %i, %n : i8
    scf.condition(%more) %i : i8
  } do {
    ^bb0(%i: i8):
    %j = arith.addi %i, %c1_i8 : i8
    scf.yield %j : i8
  }
  return %n : i8
}
