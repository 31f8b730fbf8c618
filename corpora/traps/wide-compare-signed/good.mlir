func.func @f(%a: i64, %b: i128) -> (i1) {
  %x = arith.extsi %a : i64 to i128
  %m = arith.maxsi %x, %b : i128
  %r = arith.cmpi ne, %m, %x : i128
  return %r : i1
}
