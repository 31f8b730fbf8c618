func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %t = arith.index_cast %i : index to i8
    %j = arith.index_castui %t : i8 to index
    %x = memref.load %a[%j] : memref<?xi32>
    memref.store %x, %b[%i] : memref<?xi32>
  }
  return
}
