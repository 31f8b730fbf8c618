func.func @f(%m: memref<?xi8>, %i: index, %k: index) -> (i8, i32) {
  %n = arith.index_cast %k : index to i32
  %r = memref.load %m[%i] : memref<?xi8>
  return %r, %n : i8, i32
}
