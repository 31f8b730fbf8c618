func.func private @use(memref<16xf32>, i1)
func.func @f(%p: memref<16xf32>) {
  %t = arith.constant true
  %n = arith.constant false
  %a = memref.alloca() {alignment = 64} : memref<16xf32>
  func.call @use(%a, %t) : (memref<16xf32>, i1) -> ()
  func.call @use(%p, %n) : (memref<16xf32>, i1) -> ()
  return
}
