func.func private @send(memref<1xindex>)
func.func @f(%m: memref<4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %d = memref.alloca() : memref<1xindex>
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
  memref.store %p, %d[%c0] : memref<1xindex>
  memref.store %x, %m[%c0] : memref<4xi32>
  call @send(%d) : (memref<1xindex>) -> ()
  return
}
