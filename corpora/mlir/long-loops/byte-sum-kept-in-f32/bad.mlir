func.func @f(%a: memref<?xi8>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_f32 = arith.constant 0.0 : f32
  %n = memref.dim %a, %c0 : memref<?xi8>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%sofar = %c0_f32) -> (f32) {
    %v = memref.load %a[%i] : memref<?xi8>
    %wide = arith.uitofp %v : i8 to f32
    %next = arith.addf %sofar, %wide : f32
    scf.yield %next : f32
  }
  %whole = arith.fptoui %sum : f32 to i64
  %result = arith.trunci %whole : i64 to i32
  return %result : i32
}
