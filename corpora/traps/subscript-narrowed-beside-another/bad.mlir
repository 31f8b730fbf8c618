func.func @f(%m: memref<?xi8>, %i: index, %k: index) -> (i8, i32) {
  %n = arith.index_cast %k : index to i32
  %w = arith.index_cast %i : index to i32
  %j = arith.index_cast %w : i32 to index
  %r = memref.load %m[%j] : memref<?xi8>
  return %r, %n : i8, i32
}
