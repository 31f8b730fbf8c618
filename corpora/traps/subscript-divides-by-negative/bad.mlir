func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  %m3 = arith.constant -3 : index
  scf.for %i = %c0 to %n step %c1 {
    %q = arith.divsi %i, %m3 : index
    %j = arith.subi %c0, %q : index
    %x = memref.load %a[%j] : memref<?xi32>
    memref.store %x, %b[%i] : memref<?xi32>
  }
  return
}
