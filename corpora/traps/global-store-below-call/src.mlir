memref.global @v : memref<1xi32>
func.func private @g()
func.func @f(%x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.get_global @v : memref<1xi32>
  memref.store %x, %m[%c0] : memref<1xi32>
  func.call @g() : () -> ()
  return
}
