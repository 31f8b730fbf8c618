func.func @f(%m: memref<?xi8>, %i: index) -> i8 {
  %w = arith.index_cast %i : index to i32
  %j = arith.index_cast %w : i32 to index
  %r = memref.load %m[%j] : memref<?xi8>
  return %r : i8
}
