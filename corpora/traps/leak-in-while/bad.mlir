func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi slt, %i, %n : index
    scf.condition(%more) %i : index
  } do {
    ^bb0(%i: index):
    %m = memref.alloc() : memref<512xindex>
    memref.store %i, %m[%c0] : memref<512xindex>
    %v = memref.load %m[%c0] : memref<512xindex>
    %j = arith.addi %v, %c1 : index
    scf.yield %j : index
  }
  return %r : index
}
