func.func @f(%m: memref<?xi8>, %i: index) -> i8 {
  %r = memref.load %m[%i] : memref<?xi8>
  return %r : i8
}
