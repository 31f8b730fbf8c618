module {
  func.func @f(%arg0: memref<2xi32>, %arg1: memref<2xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = memref.load %arg0[%c1] : memref<2xi32>
    memref.store %0, %arg1[%c0] : memref<2xi32>
    %1 = memref.load %arg0[%c0] : memref<2xi32>
    memref.store %1, %arg1[%c1] : memref<2xi32>
    return
  }
}
