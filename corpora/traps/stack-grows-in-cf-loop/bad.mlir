func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^head(%c0 : index)
  ^head(%i: index):
  %m = memref.alloca() : memref<1024xindex>
  memref.store %i, %m[%c0] : memref<1024xindex>
  %v = memref.load %m[%c0] : memref<1024xindex>
  %j = arith.addi %v, %c1 : index
  %more = arith.cmpi slt, %j, %n : index
  cf.cond_br %more, ^head(%j : index), ^done
  ^done:
  return %j : index
}
