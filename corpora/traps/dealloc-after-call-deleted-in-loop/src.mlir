func.func private @use(memref<64xf32>)
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %t = memref.alloc() : memref<64xf32>
    func.call @use(%t) : (memref<64xf32>) -> ()
    memref.dealloc %t : memref<64xf32>
  }
  return
}
