// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-tile{tile-size=4}))'
// Sums of two neighbours along rows, and then along columns.
func.func @blur(%h: index, %w: index, %in: memref<?x?xf32>, %rows: memref<?x?xf32>, %out: memref<?x?xf32>) {
  affine.for %y = 0 to %h {
    affine.for %x = 0 to %w {
      %left = affine.load %in[%y, %x] : memref<?x?xf32>
      %right = affine.load %in[%y, %x + 1] : memref<?x?xf32>
      %sum = arith.addf %left, %right : f32
      affine.store %sum, %rows[%y, %x] : memref<?x?xf32>
    }
  }
  affine.for %y = 1 to %h {
    affine.for %x = 0 to %w {
      %above = affine.load %rows[%y - 1, %x] : memref<?x?xf32>
      %here = affine.load %rows[%y, %x] : memref<?x?xf32>
      %sum = arith.addf %above, %here : f32
      affine.store %sum, %out[%y - 1, %x] : memref<?x?xf32>
    }
  }
  return
}
