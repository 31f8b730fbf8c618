func.func @f(%m: memref<2x2x2xi32, strided<[?, ?, ?], offset: ?>>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      affine.for %k = 0 to 2 {
        %v = affine.load %m[%i, %j, %k] : memref<2x2x2xi32, strided<[?, ?, ?], offset: ?>>
        %n = arith.index_cast %i : index to i32
        %w = arith.subi %n, %v : i32
        affine.store %w, %m[%i, %j, %k] : memref<2x2x2xi32, strided<[?, ?, ?], offset: ?>>
      }
    }
  }
  return
}
