func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.while (%i = %c0) : (index) -> index {
    %v = scf.execute_region -> index {
      %m = memref.alloca() : memref<1024xindex>
      memref.store %i, %m[%c0] : memref<1024xindex>
      %w = memref.load %m[%c0] : memref<1024xindex>
      scf.yield %w : index
    }
    %more = arith.cmpi slt, %v, %n : index
    scf.condition(%more) %v : index
  } do {
    ^bb0(%i: index):
    %j = arith.addi %i, %c1 : index
    scf.yield %j : index
  }
  return %r : index
}
