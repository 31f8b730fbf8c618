func.func @f(%m: memref<?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = vector.vscale
  %r:2 = scf.for %i = %c0 to %v step %c1 iter_args(%s = %x, %n = %c0) -> (i32, index) {
    %c40 = arith.constant 40 : index
    %e = arith.cmpi eq, %n, %c40 : index
    %p = arith.muli %s, %x : i32
    %t = arith.select %e, %s, %p : i32
    %k = arith.addi %n, %c1 : index
    scf.yield %t, %k : i32, index
  }
  memref.store %r#0, %m[%c0] : memref<?xi32>
  return
}
