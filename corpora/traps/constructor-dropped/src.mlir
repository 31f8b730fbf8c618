llvm.func @init() {
  llvm.return
}
llvm.mlir.global_ctors ctors = [@init], priorities = [0 : i32], data = [#llvm.zero]
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
