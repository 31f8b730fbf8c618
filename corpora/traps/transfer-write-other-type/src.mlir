func.func @f(%m: memref<4xf32>, %v: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %w = arith.uitofp %v : vector<4xi32> to vector<4xf32>
  vector.transfer_write %w, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  return
}
