func.func private @peek(i64)
func.func @f(%arg0: vector<4xi16>, %arg1: vector<4xi16>, %arg2: memref<4xi16, strided<[2]>>, %arg3: memref<?xi16>, %arg4: memref<?xi16>, %arg5: memref<8xi8>) -> (vector<4xi16>) {
  %c0 = arith.constant 0 : index
  %c0_i16 = arith.constant 0 : i16
  %c0_i8 = arith.constant 0 : i8
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %s0_r = vector.transfer_read %arg2[%c0], %c0_i16 : memref<4xi16, strided<[2]>>, vector<4xi16>
  %s1_one = memref.dim %arg3, %c0 : memref<?xi16>
  %s1_other = memref.dim %arg4, %c0 : memref<?xi16>
  %s1_size = arith.minsi %s1_one, %s1_other : index
  %s1_end = arith.subi %s1_size, %c40 : index
  scf.for %s1_k = %c0 to %s1_end step %c1 {
    %s1_i = arith.addi %s1_k, %c0 : index
    %s1_j = arith.addi %s1_i, %c40 : index
    %s1_x = memref.load %arg3[%s1_j] : memref<?xi16>
    memref.store %s1_x, %arg3[%s1_i] : memref<?xi16>
  }
  %s2_start = memref.extract_aligned_pointer_as_index %arg5 : memref<8xi8> -> index
  %s2_address = arith.index_cast %s2_start : index to i64
  func.call @peek(%s2_address) : (i64) -> ()
  memref.store %c0_i8, %arg5[%c0] : memref<8xi8>
  return %s0_r : vector<4xi16>
}
