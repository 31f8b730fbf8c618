func.func private @count(%step: i16) -> i32 {
  %z = arith.constant 0 : i16
  %end = arith.constant 8 : i16
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^head(%z, %none : i16, i32)
^head(%i: i16, %trips: i32):
  %c = arith.cmpi slt, %i, %end : i16
  cf.cond_br %c, ^body, ^done
^body:
  %more = arith.addi %trips, %one : i32
  %next = arith.addi %i, %step : i16
  cf.br ^head(%next, %more : i16, i32)
^done:
  return %trips : i32
}
func.func @f() -> (i32, i32) {
  %one = arith.constant 1 : i16
  %two = arith.constant 2 : i16
  %a = call @count(%one) : (i16) -> i32
  %b = call @count(%two) : (i16) -> i32
  return %a, %b : i32, i32
}
