func.func private @use(memref<4xf32>) attributes {llvm.emit_c_interface}
func.func @f(%x: memref<4xf32>) {
  func.call @use(%x) : (memref<4xf32>) -> ()
  return
}
