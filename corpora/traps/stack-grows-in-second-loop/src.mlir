func.func private @use(memref<256xf32>)
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = scf.while (%i = %c0) : (index) -> index {
    %c = arith.cmpi slt, %i, %c2 : index
    scf.condition(%c) %i : index
  } do {
  ^bb0(%i: index):
    %t = memref.alloca() : memref<256xf32>
    func.call @use(%t) : (memref<256xf32>) -> ()
    %j = arith.addi %i, %c1 : index
    scf.yield %j : index
  }
  %g = scf.while (%i = %c0) : (index) -> index {
    %c = arith.cmpi slt, %i, %n : index
    scf.condition(%c) %i : index
  } do {
  ^bb0(%i: index):
    memref.alloca_scope {
      %u = memref.alloca() : memref<256xf32>
      func.call @use(%u) : (memref<256xf32>) -> ()
    } // end
    %j = arith.addi %i, %c1 : index
    scf.yield %j : index
  }
  return
}
