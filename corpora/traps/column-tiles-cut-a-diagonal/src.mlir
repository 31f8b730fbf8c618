func.func @f(%a: memref<4x2048x2048xi32>) {
  affine.for %k = 0 to 4 {
    affine.for %i = 1 to 2048 {
      affine.for %j = 0 to 2047 {
        %x = affine.load %a[%k, %i - 1, %j + 1] : memref<4x2048x2048xi32>
        %y = affine.load %a[%k, %i, %j] : memref<4x2048x2048xi32>
        %z = arith.addi %x, %y : i32
        affine.store %z, %a[%k, %i, %j] : memref<4x2048x2048xi32>
      }
    }
  }
  return
}
