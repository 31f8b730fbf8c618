func.func private @use(memref<i32>)
func.func @f(%x: i32) {
  %a = memref.alloca() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  func.call @use(%a) : (memref<i32>) -> ()
  return
}
