memref.global @g : memref<i32> = dense<0>
func.func @f(%x: i32) {
  %g = memref.get_global @g : memref<i32>
  vector.print str "step\n"
  memref.store %x, %g[] : memref<i32>
  return
}
