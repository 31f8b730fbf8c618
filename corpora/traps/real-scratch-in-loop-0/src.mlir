func.func private @use(memref<4xi32>)
func.func @f(%n: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %t = memref.alloc() : memref<4xi32>
    memref.store %x, %t[%c0] : memref<4xi32>
    func.call @use(%t) : (memref<4xi32>) -> ()
  }
  return
}
