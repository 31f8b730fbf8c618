func.func private @use(memref<i32>)
func.func @f(%a: memref<i32> {llvm.noalias}, %x: i32) {
  %t = memref.alloca() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  memref.store %x, %t[] : memref<i32>
  func.call @use(%a) : (memref<i32>) -> ()
  return
}
