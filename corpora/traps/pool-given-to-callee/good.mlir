func.func private @use(memref<i32>)
func.func @f(%x: i32) {
  %c0 = arith.constant 0 : index
  %p = memref.alloca() {alignment = 16} : memref<16xi8>
  %a = memref.view %p[%c0][] : memref<16xi8> to memref<i32>
  memref.store %x, %a[] : memref<i32>
  func.call @use(%a) : (memref<i32>) -> ()
  return
}
