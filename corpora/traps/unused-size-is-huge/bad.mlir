func.func @f(%c: i1, %n: index, %m: memref<?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.if %c -> memref<?xi32> {
    %a = memref.alloca(%n) : memref<?xi32>
    scf.yield %a : memref<?xi32>
  } else {
    scf.yield %m : memref<?xi32>
  }
  %d = memref.dim %r, %c0 : memref<?xi32>
  %big = arith.constant 1152921504606846976 : index
  %h = arith.cmpi eq, %n, %big : index
  %z = arith.select %h, %big, %d : index
  return %z : index
}
