memref.global @g : memref<8xi32> = uninitialized
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
