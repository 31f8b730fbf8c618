module {
  func.func @f(%arg0: memref<8xi8>) -> index {
    %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<8xi8> -> index
    return %intptr : index
  }
}
