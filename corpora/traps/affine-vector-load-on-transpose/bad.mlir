func.func @f(%s: memref<4x4xi32, strided<[1, 4]>>) -> vector<4xi32> {
  %r = affine.vector_load %s[0, 0] : memref<4x4xi32, strided<[1, 4]>>, vector<4xi32>
  return %r : vector<4xi32>
}
