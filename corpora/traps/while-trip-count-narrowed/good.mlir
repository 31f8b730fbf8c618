func.func @f(%x: i64) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c1_i32 = arith.constant 1 : i32
  %c127_i32 = arith.constant 127 : i32
  cf.br ^head(%x, %c0_i32 : i64, i32)
  ^head(%v: i64, %n: i32):
  %more = arith.cmpi ne, %v, %c0_i64 : i64
  cf.cond_br %more, ^body, ^done
  ^body:
  %less = arith.subi %v, %c1_i64 : i64
  %w = arith.andi %v, %less : i64
  %k = arith.addi %n, %c1_i32 : i32
  cf.br ^head(%w, %k : i64, i32)
  ^done:
  %r = arith.andi %n, %c127_i32 : i32
  return %r : i32
}
