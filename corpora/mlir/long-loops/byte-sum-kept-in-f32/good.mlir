func.func @f(%a: memref<?xi8>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i64 = arith.constant 0 : i64
  %n = memref.dim %a, %c0 : memref<?xi8>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%sofar = %c0_i64) -> (i64) {
    %v = memref.load %a[%i] : memref<?xi8>
    %wide = arith.extui %v : i8 to i64
    %next = arith.addi %sofar, %wide : i64
    scf.yield %next : i64
  }
  %result = arith.trunci %sum : i64 to i32
  return %result : i32
}
