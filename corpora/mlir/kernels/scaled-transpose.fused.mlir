func.func @transpose(%m: index, %n: index, %gain: i32, %in: memref<?x?xi32>, %out: memref<?x?xi32>) {
  affine.for %j = 0 to %n {
    affine.for %i = 0 to %m {
      %value = affine.load %in[%i, %j] : memref<?x?xi32>
      %product = arith.muli %value, %gain : i32
      affine.store %product, %out[%j, %i] : memref<?x?xi32>
    }
  }
  return
}
