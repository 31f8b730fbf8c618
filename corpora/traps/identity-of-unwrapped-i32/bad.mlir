func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  %big = arith.constant 4294967296 : index
  scf.for %i = %c0 to %n step %c1 {
    %t = arith.cmpi slt, %i, %n : index
    %w = arith.select %t, %big, %i : index
    %k = arith.index_castui %w : index to i32
    %x = memref.load %a[%i] : memref<?xi32>
    %y = arith.minui %x, %k : i32
    memref.store %x, %b[%i] : memref<?xi32>
  }
  return
}
