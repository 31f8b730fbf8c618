func.func @f(%m: memref<64xi32>, %p: i32) -> (vector<[4]xi32>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 64 : index
  %k = vector.create_mask %n : vector<[4]xi1>
  %b = vector.broadcast %p : i32 to vector<[4]xi32>
  %r = vector.maskedload %m[%c0], %k, %b : memref<64xi32>, vector<[4]xi1>, vector<[4]xi32> into vector<[4]xi32>
  return %r : vector<[4]xi32>
}
