func.func @f(%a: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c16 = arith.constant 16 : index
  %c0_i32 = arith.constant 0 : i32
  %c15_i32 = arith.constant 15 : i32
  %c0_i64 = arith.constant 0 : i64
  %n = memref.dim %a, %c0 : memref<?xi32>
  %rows = arith.divui %n, %c6 : index
  %seen = memref.alloca() : memref<16xi64>
  scf.for %slot = %c0 to %c16 step %c1 {
    memref.store %c0_i64, %seen[%slot] : memref<16xi64>
  }
  scf.for %row = %c0 to %rows step %c1 {
    %number = arith.addi %row, %c1 : index
    %stamp = arith.index_cast %number : index to i64
    %start = arith.muli %row, %c6 : index
    scf.for %column = %c0 to %c6 step %c1 {
      %i = arith.addi %start, %column : index
      %v = memref.load %a[%i] : memref<?xi32>
      %low = arith.andi %v, %c15_i32 : i32
      %key = arith.index_cast %low : i32 to index
      %last = memref.load %seen[%key] : memref<16xi64>
      %repeated = arith.cmpi eq, %last, %stamp : i64
      %kept = arith.select %repeated, %c0_i32, %v : i32
      memref.store %kept, %a[%i] : memref<?xi32>
      memref.store %stamp, %seen[%key] : memref<16xi64>
    }
  }
  return
}
