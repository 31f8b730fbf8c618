func.func @f(%m: memref<3xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %z = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %z) -> i32 {
    %v = memref.load %m[%i] : memref<3xi32>
    %b = arith.addi %a, %v overflow<nsw> : i32
    scf.yield %b : i32
  }
  return %r : i32
}
