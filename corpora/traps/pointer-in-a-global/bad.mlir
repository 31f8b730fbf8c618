memref.global @where : memref<index> = dense<0>
func.func private @send()
func.func @f(%m: memref<4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %d = memref.get_global @where : memref<index>
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
  memref.store %p, %d[] : memref<index>
  call @send() : () -> ()
  memref.store %x, %m[%c0] : memref<4xi32>
  return
}
