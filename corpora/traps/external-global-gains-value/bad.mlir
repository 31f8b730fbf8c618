memref.global constant @k : memref<i32> = dense<0>
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
