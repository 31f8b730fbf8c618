func.func @f(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %v = memref.load %m[%i] : memref<4xi32>
    %k = memref.load %m[%c0] : memref<4xi32>
    %s = arith.addi %v, %k : i32
    memref.store %s, %m[%i] : memref<4xi32>
  }
  return
}
