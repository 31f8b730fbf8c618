func.func @f(%m: memref<4xi32>) {
  affine.for %i = 0 to 3 {
    %v = affine.load %m[%i + 1] : memref<4xi32>
    affine.store %v, %m[%i] : memref<4xi32>
  }
  return
}
