func.func @f(%a: memref<2x4xi32> {llvm.noalias}, %b: memref<4xi32, 1> {llvm.noalias}) {
  affine.for %i = 0 to 4 {
    %v = affine.load %a[%i floordiv 2, %i mod 2 + 1] : memref<2x4xi32>
    affine.store %v, %b[%i] : memref<4xi32, 1>
  }
  return
}
