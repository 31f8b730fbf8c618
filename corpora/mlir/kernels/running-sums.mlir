// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-tile{tile-size=4}))'
// Squares in place, and then sums along each row.
func.func @sums(%m: index, %n: index, %a: memref<?x?xi32>) {
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      %value = affine.load %a[%i, %j] : memref<?x?xi32>
      %square = arith.muli %value, %value : i32
      affine.store %square, %a[%i, %j] : memref<?x?xi32>
    }
  }
  affine.for %i = 0 to %m {
    affine.for %j = 1 to %n {
      %sofar = affine.load %a[%i, %j - 1] : memref<?x?xi32>
      %here = affine.load %a[%i, %j] : memref<?x?xi32>
      %sum = arith.addi %sofar, %here : i32
      affine.store %sum, %a[%i, %j] : memref<?x?xi32>
    }
  }
  return
}
