func.func @f(%a: memref<?xi32>, %key: i32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4095 = arith.constant 4095 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  %r = scf.while (%i = %c0) : (index) -> index {
    %in = arith.cmpi ult, %i, %n : index
    %go = scf.if %in -> (i1) {
      %x = memref.load %a[%i] : memref<?xi32>
      %ne = arith.cmpi ne, %x, %key : i32
      scf.yield %ne : i1
    } else {
      scf.yield %in : i1
    }
    scf.condition(%go) %i : index
  } do {
    ^bb0(%i: index):
    %o = arith.andi %i, %c4095 : index
    %last = arith.cmpi eq, %o, %c4095 : index
    %d = arith.select %last, %c2, %c1 : index
    %k = arith.addi %i, %d : index
    scf.yield %k : index
  }
  return %r : index
}
