func.func @f(%m: memref<64xi32>, %p: i32) -> (vector<[4]xi32>) {
  %c0 = arith.constant 0 : index
  %r = vector.transfer_read %m[%c0], %p {in_bounds = [true]} : memref<64xi32>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}
