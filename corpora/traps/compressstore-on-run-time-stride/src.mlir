func.func @f(%s: memref<4xi32, strided<[?]>>, %v: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  vector.transfer_write %v, %s[%c0] {in_bounds = [true]} : vector<4xi32>, memref<4xi32, strided<[?]>>
  return
}
