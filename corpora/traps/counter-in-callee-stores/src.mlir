func.func private @bump(%m: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c1_i32 = arith.constant 1 : i32
  scf.for %i = %c0 to %c2 step %c1 {
    %v = memref.load %m[] : memref<i32>
    %w = arith.addi %v, %c1_i32 : i32
    memref.store %w, %m[] : memref<i32>
  }
  return
}
func.func @f(%m: memref<i32>) {
  call @bump(%m) : (memref<i32>) -> ()
  return
}
