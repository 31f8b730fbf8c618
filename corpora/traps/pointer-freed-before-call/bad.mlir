func.func private @send(index)
func.func @f(%x: i32) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xi32>
  memref.store %x, %m[%c0] : memref<4xi32>
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
  memref.dealloc %m : memref<4xi32>
  call @send(%p) : (index) -> ()
  return
}
