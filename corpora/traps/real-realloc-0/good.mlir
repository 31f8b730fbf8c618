module {
  func.func @f(%arg0: index, %arg1: i32) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc() : memref<2xi32>
    memref.store %arg1, %alloc[%c0] : memref<2xi32>
    %c2 = arith.constant 2 : index
    %0 = arith.cmpi ult, %c2, %arg0 : index
    %1 = scf.if %0 -> (memref<?xi32>) {
      %alloc_0 = memref.alloc(%arg0) : memref<?xi32>
      %subview = memref.subview %alloc_0[0] [2] [1] : memref<?xi32> to memref<2xi32, strided<[1]>>
      memref.copy %alloc, %subview : memref<2xi32> to memref<2xi32, strided<[1]>>
      memref.dealloc %alloc : memref<2xi32>
      scf.yield %alloc_0 : memref<?xi32>
    } else {
      %reinterpret_cast = memref.reinterpret_cast %alloc to offset: [0], sizes: [%arg0], strides: [1] : memref<2xi32> to memref<?xi32>
      scf.yield %reinterpret_cast : memref<?xi32>
    }
    %2 = memref.load %1[%c0] : memref<?xi32>
    memref.dealloc %1 : memref<?xi32>
    return %2 : i32
  }
}
