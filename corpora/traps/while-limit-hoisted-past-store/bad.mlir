func.func @f(%a: memref<?xi32>, %limit: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %early = memref.load %limit[%c0] : memref<1xi32>
  %r = scf.while (%i = %c0) : (index) -> index {
    %l = memref.load %limit[%c0] : memref<1xi32>
    %v = memref.load %a[%i] : memref<?xi32>
    %more = arith.cmpi slt, %v, %early : i32
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    memref.store %z, %a[%i] : memref<?xi32>
    %j = arith.addi %i, %c1 : index
    scf.yield %j : index
  }
  return
}
