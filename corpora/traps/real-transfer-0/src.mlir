func.func @f(%m: memref<?x?xi32>, %i: index, %j: index, %p: i32) -> vector<2x2xi32> {
  %v = vector.transfer_read %m[%i, %j], %p : memref<?x?xi32>, vector<2x2xi32>
  return %v : vector<2x2xi32>
}
