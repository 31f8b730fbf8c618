func.func private @bump(%m: memref<i32>) {
  %c125_i8 = arith.constant 125 : i8
  %c127_i8 = arith.constant 127 : i8
  %c1_i8 = arith.constant 1 : i8
  %c1_i32 = arith.constant 1 : i32
  scf.for %i = %c125_i8 to %c127_i8 step %c1_i8 : i8 {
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
