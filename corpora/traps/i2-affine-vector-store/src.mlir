func.func @f(%m: memref<4xi2>, %x: i2) {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xi2>
  }
  return
}
