func.func @products(%m: index, %n: index, %a: memref<?x?xf64>, %x: memref<?xf64>, %y: memref<?xf64>, %u: memref<?xf64>, %v: memref<?xf64>) {
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      %entry = affine.load %a[%i, %j] : memref<?x?xf64>
      %xj = affine.load %x[%j] : memref<?xf64>
      %ui = affine.load %u[%i] : memref<?xf64>
      %row = math.fma %entry, %xj, %ui : f64
      affine.store %row, %u[%i] : memref<?xf64>
      %yi = affine.load %y[%i] : memref<?xf64>
      %vj = affine.load %v[%j] : memref<?xf64>
      %column = math.fma %entry, %yi, %vj : f64
      affine.store %column, %v[%j] : memref<?xf64>
    }
  }
  return
}
