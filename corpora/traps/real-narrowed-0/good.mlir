module {
  func.func @f(%arg0: memref<300xi32>, %arg1: i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c300 = arith.constant 300 : index
    scf.for %arg2 = %c0 to %c300 step %c1 {
      %0 = arith.index_castui %arg2 : index to i16
      %1 = arith.addi %0, %0 : i16
      %2 = arith.index_castui %1 : i16 to index
      %3 = arith.index_cast %2 : index to i32
      memref.store %3, %arg0[%arg2] : memref<300xi32>
    }
    return
  }
}
