// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-tile{tile-size=4}))'
// Scales into a temporary, and transposes that.
func.func @transpose(%m: index, %n: index, %gain: i32, %in: memref<?x?xi32>, %out: memref<?x?xi32>) {
  %scaled = memref.alloc(%m, %n) : memref<?x?xi32>
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      %value = affine.load %in[%i, %j] : memref<?x?xi32>
      %product = arith.muli %value, %gain : i32
      affine.store %product, %scaled[%i, %j] : memref<?x?xi32>
    }
  }
  affine.for %j = 0 to %n {
    affine.for %i = 0 to %m {
      %value = affine.load %scaled[%i, %j] : memref<?x?xi32>
      affine.store %value, %out[%j, %i] : memref<?x?xi32>
    }
  }
  memref.dealloc %scaled : memref<?x?xi32>
  return
}
