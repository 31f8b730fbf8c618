func.func @f(%a: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %c0_i32 = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  %chunks = arith.ceildivui %n, %c100 : index
  %partial = memref.alloc(%chunks) : memref<?xi32>
  scf.for %chunk = %c0 to %chunks step %c1 {
    %start = arith.muli %chunk, %c100 : index
    %full = arith.addi %start, %c100 : index
    %end = arith.minui %full, %n : index
    %part = scf.for %i = %start to %end step %c1 iter_args(%sofar = %c0_i32) -> (i32) {
      %v = memref.load %a[%i] : memref<?xi32>
      %next = arith.addi %sofar, %v : i32
      scf.yield %next : i32
    }
    memref.store %part, %partial[%chunk] : memref<?xi32>
  }
  %sum = scf.for %chunk = %c0 to %chunks step %c1 iter_args(%sofar = %c0_i32) -> (i32) {
    %part = memref.load %partial[%chunk] : memref<?xi32>
    %next = arith.addi %sofar, %part : i32
    scf.yield %next : i32
  }
  memref.dealloc %partial : memref<?xi32>
  return %sum : i32
}
