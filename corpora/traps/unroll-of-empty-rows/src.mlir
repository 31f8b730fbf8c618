func.func @f(%arg0: memref<?x?xi32>) -> () {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %arg0, %c0 : memref<?x?xi32>
  %all = memref.dim %arg0, %c1 : memref<?x?xi32>
  %columns = affine.apply affine_map<()[n] -> (n - 1)>()[%all]
  affine.for %i = 1 to %rows {
    affine.for %j = 1 to %columns {
      %x = affine.load %arg0[%i, %j - 1] : memref<?x?xi32>
      %y = affine.load %arg0[%i, %j] : memref<?x?xi32>
      %z = arith.addi %x, %y : i32
      affine.store %z, %arg0[%i, %j] : memref<?x?xi32>
    }
  }
  return
}
