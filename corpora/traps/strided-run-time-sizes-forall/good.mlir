func.func @f(%m: memref<?x?xi32, strided<[?, 1]>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_i32 = arith.constant 1 : i32
  %n = memref.dim %m, %c0 : memref<?x?xi32, strided<[?, 1]>>
  %k = memref.dim %m, %c1 : memref<?x?xi32, strided<[?, 1]>>
  scf.forall (%i, %j) in (%n, %k) {
    %v = memref.load %m[%i, %j] : memref<?x?xi32, strided<[?, 1]>>
    %w = arith.addi %v, %c1_i32 : i32
    memref.store %w, %m[%i, %j] : memref<?x?xi32, strided<[?, 1]>>
  }
  return
}
