func.func @f(%a: memref<*xf32>) -> index {
  %c0 = arith.constant 0 : index
  %r = memref.rank %a : memref<*xf32>
  %has = arith.cmpi ne, %r, %c0 : index
  %n = scf.if %has -> index {
    %d = memref.dim %a, %c0 : memref<*xf32>
    scf.yield %d : index
  } else {
    scf.yield %c0 : index
  }
  return %n : index
}
