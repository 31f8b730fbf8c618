func.func @f(%m: memref<4xi2>, %x: i2) {
  %v = vector.broadcast %x : i2 to vector<4xi2>
  affine.vector_store %v, %m[0] : memref<4xi2>, vector<4xi2>
  return
}
