func.func @f() -> (i8) {
  %v = vector.vscale
  %k = arith.constant 16 : index
  %m = arith.constant 255 : index
  %n = arith.muli %v, %k : index
  %s = arith.minui %n, %m : index
  %r = arith.index_cast %s : index to i8
  return %r : i8
}
