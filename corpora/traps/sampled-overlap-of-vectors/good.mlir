module {
  func.func private @peek(i64)
  func.func @f(%arg0: vector<4xi16>, %arg1: vector<4xi16>, %arg2: memref<4xi16, strided<[2]>>, %arg3: memref<?xi16>, %arg4: memref<?xi16>, %arg5: memref<8xi8>) -> vector<4xi16> {
    %c0 = arith.constant 0 : index
    %c0_i8 = arith.constant 0 : i8
    %c1 = arith.constant 1 : index
    %c40 = arith.constant 40 : index
    %c4 = arith.constant 4 : index
    %cst = arith.constant dense<0> : vector<4xi16>
    %0 = scf.for %arg6 = %c0 to %c4 step %c1 iter_args(%arg7 = %cst) -> (vector<4xi16>) {
      %4 = memref.load %arg2[%arg6] : memref<4xi16, strided<[2]>>
      %5 = vector.insert %4, %arg7 [%arg6] : i16 into vector<4xi16>
      scf.yield %5 : vector<4xi16>
    }
    %dim = memref.dim %arg3, %c0 : memref<?xi16>
    %dim_0 = memref.dim %arg4, %c0 : memref<?xi16>
    %1 = arith.minsi %dim, %dim_0 : index
    %2 = arith.subi %1, %c40 : index
    scf.for %arg6 = %c0 to %2 step %c1 {
      %4 = arith.addi %arg6, %c40 : index
      %5 = memref.load %arg3[%4] : memref<?xi16>
      memref.store %5, %arg3[%arg6] : memref<?xi16>
    }
    %intptr = memref.extract_aligned_pointer_as_index %arg5 : memref<8xi8> -> index
    %3 = arith.index_cast %intptr : index to i64
    call @peek(%3) : (i64) -> ()
    memref.store %c0_i8, %arg5[%c0] : memref<8xi8>
    return %0 : vector<4xi16>
  }
}
