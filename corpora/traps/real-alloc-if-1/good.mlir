module {
  func.func @f(%arg0: i1, %arg1: index, %arg2: i32, %arg3: memref<?xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %0 = scf.if %arg0 -> (memref<?xi32>) {
      %alloc = memref.alloc(%arg1) : memref<?xi32>
      memref.store %arg2, %alloc[%c0] : memref<?xi32>
      scf.yield %alloc : memref<?xi32>
    } else {
      scf.yield %arg3 : memref<?xi32>
    }
    %1 = memref.load %0[%c0] : memref<?xi32>
    %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %0 : memref<?xi32> -> memref<i32>, index, index, index
    scf.if %arg0 {
      memref.dealloc %base_buffer : memref<i32>
    }
    return %1 : i32
  }
}
