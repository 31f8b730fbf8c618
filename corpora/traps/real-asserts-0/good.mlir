module {
  func.func @f(%arg0: memref<?xi32>, %arg1: index, %arg2: i1, %arg3: i1) -> i32 {
    cf.assert %arg2, "a"
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0_0 : memref<?xi32>
    %0 = arith.cmpi sge, %arg1, %c0 : index
    %1 = arith.cmpi slt, %arg1, %dim : index
    %2 = arith.andi %0, %1 : i1
    cf.assert %2, "ERROR: Runtime op verification failed\0A%0 = memref.load %arg0[%arg1] : memref<?xi32>\0A^ out-of-bounds access\0ALocation: loc(\22<stdin>\22:3:8)"
    %3 = memref.load %arg0[%arg1] : memref<?xi32>
    return %3 : i32
  }
}
