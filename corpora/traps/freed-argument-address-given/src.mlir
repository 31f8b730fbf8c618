func.func private @read_at(index)
func.func @f(%a: memref<4xi32>) {
  %p = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  func.call @read_at(%p) : (index) -> ()
  memref.dealloc %a : memref<4xi32>
  return
}
