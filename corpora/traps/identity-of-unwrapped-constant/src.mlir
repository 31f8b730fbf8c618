func.func @f(%a: memref<?xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c256 = arith.constant 256 : index
  %n = memref.dim %a, %c0 : memref<?xi8>
  scf.for %i = %c0 to %n step %c1 {
    %in = arith.cmpi slt, %i, %n : index
    %w = arith.select %in, %c256, %i : index
    %k = arith.index_cast %w : index to i8
    %x = memref.load %a[%i] : memref<?xi8>
    %y = arith.minui %x, %k : i8
    memref.store %y, %a[%i] : memref<?xi8>
  }
  return
}
