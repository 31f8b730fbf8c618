// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-tile{tile-size=4}))'
// C = C * beta + A B
func.func @gemm(%m: index, %n: index, %p: index, %beta: f32, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      %old = affine.load %c[%i, %j] : memref<?x?xf32>
      %scaled = arith.mulf %old, %beta : f32
      affine.store %scaled, %c[%i, %j] : memref<?x?xf32>
    }
  }
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      affine.for %k = 0 to %p {
        %x = affine.load %a[%i, %k] : memref<?x?xf32>
        %y = affine.load %b[%k, %j] : memref<?x?xf32>
        %sum = affine.load %c[%i, %j] : memref<?x?xf32>
        %product = arith.mulf %x, %y : f32
        %more = arith.addf %sum, %product : f32
        affine.store %more, %c[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}
