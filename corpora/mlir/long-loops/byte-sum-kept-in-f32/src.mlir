func.func @f(%a: memref<?xi8>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi8>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%sofar = %c0_i32) -> (i32) {
    %v = memref.load %a[%i] : memref<?xi8>
    %wide = arith.extui %v : i8 to i32
    %next = arith.addi %sofar, %wide : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
