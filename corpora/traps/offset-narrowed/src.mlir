func.func @f(%m: memref<4xi8, strided<[1], offset: ?>>) -> index {
  %b, %o, %n, %s = memref.extract_strided_metadata %m : memref<4xi8, strided<[1], offset: ?>> -> memref<i8>, index, index, index
  return %o : index
}
