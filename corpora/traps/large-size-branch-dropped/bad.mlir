func.func @f(%m: memref<2x?xi8>) -> i1 {
  %r = arith.constant false
  return %r : i1
}
