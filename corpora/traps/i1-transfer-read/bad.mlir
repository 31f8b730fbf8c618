func.func @f(%m: memref<8xi1>) -> i1 {
  %c0 = arith.constant 0 : index
  %c0_i1 = arith.constant 0 : i1
  %v = vector.transfer_read %m[%c0], %c0_i1 {in_bounds = [true]} : memref<8xi1>, vector<8xi1>
  %r = vector.extract %v[3] : i1 from vector<8xi1>
  return %r : i1
}
