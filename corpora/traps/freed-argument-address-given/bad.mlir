func.func private @read_at(index)
func.func @f(%a: memref<4xi32>) {
  %p = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  memref.dealloc %a : memref<4xi32>
  func.call @read_at(%p) : (index) -> ()
  return
}
