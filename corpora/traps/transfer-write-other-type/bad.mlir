func.func @f(%m: memref<4xf32>, %v: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  vector.transfer_write %v, %m[%c0] {in_bounds = [true]} : vector<4xi32>, memref<4xf32>
  return
}
