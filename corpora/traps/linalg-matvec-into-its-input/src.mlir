func.func @f(%a: memref<2x2xi32>, %x: memref<2xi32>) {
  affine.for %i = 0 to 2 {
    affine.for %k = 0 to 2 {
      %p = affine.load %a[%i, %k] : memref<2x2xi32>
      %q = affine.load %x[%k] : memref<2xi32>
      %o = affine.load %x[%i] : memref<2xi32>
      %m = arith.muli %p, %q : i32
      %s = arith.addi %o, %m : i32
      affine.store %s, %x[%i] : memref<2xi32>
    }
  }
  return
}
