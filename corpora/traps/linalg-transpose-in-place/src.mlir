func.func @f(%m: memref<2x2xi32>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      %v = affine.load %m[%j, %i] : memref<2x2xi32>
      affine.store %v, %m[%i, %j] : memref<2x2xi32>
    }
  }
  return
}
