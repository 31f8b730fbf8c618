func.func @f(%a: memref<2048x4096xf32>) {
  affine.for %i = 1 to 2048 {
    affine.for %j = 0 to 2048 {
      %x = affine.load %a[%i - 1, %j + 1500] : memref<2048x4096xf32>
      %y = affine.load %a[%i, %j] : memref<2048x4096xf32>
      %z = arith.addf %x, %y : f32
      affine.store %z, %a[%i, %j] : memref<2048x4096xf32>
    }
  }
  return
}
