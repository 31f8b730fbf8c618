llvm.mlir.global external constant @version(3 : i32) : i32
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
