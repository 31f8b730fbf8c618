memref.global @g : memref<4xi32> = dense<7>
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
