func.func @f(%a: i64, %b: i128) -> (i1) {
  %x = arith.extsi %a : i64 to i128
  %r = arith.cmpi slt, %x, %b : i128
  return %r : i1
}
