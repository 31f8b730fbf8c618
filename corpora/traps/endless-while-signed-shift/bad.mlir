func.func @f(%x: i8) -> i8 {
  %c0_i8 = arith.constant 0 : i8
  %c1_i8 = arith.constant 1 : i8
  %r = scf.while (%v = %x) : (i8) -> i8 {
    %more = arith.cmpi ne, %v, %c0_i8 : i8
    scf.condition(%more) %v : i8
  } do {
    ^bb0(%v: i8):
    %w = arith.shrsi %v, %c1_i8 : i8
    scf.yield %w : i8
  }
  return %r : i8
}
