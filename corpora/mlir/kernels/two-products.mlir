// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-tile{tile-size=4}))'
// u += A x, and v += A' y
func.func @products(%m: index, %n: index, %a: memref<?x?xf64>, %x: memref<?xf64>, %y: memref<?xf64>, %u: memref<?xf64>, %v: memref<?xf64>) {
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      %entry = affine.load %a[%i, %j] : memref<?x?xf64>
      %factor = affine.load %x[%j] : memref<?xf64>
      %sum = affine.load %u[%i] : memref<?xf64>
      %more = math.fma %entry, %factor, %sum : f64
      affine.store %more, %u[%i] : memref<?xf64>
    }
  }
  affine.for %j = 0 to %n {
    affine.for %i = 0 to %m {
      %entry = affine.load %a[%i, %j] : memref<?x?xf64>
      %factor = affine.load %y[%i] : memref<?xf64>
      %sum = affine.load %v[%j] : memref<?xf64>
      %more = math.fma %entry, %factor, %sum : f64
      affine.store %more, %v[%j] : memref<?xf64>
    }
  }
  return
}
