func.func @f(%c: i1, %n: index, %x: i32, %m: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.if %c -> memref<?xi32> {
    %a = memref.alloc(%n) : memref<?xi32>
    memref.store %x, %a[%c0] : memref<?xi32>
    scf.yield %a : memref<?xi32>
  } else {
    scf.yield %m : memref<?xi32>
  }
  %d = memref.load %r[%c0] : memref<?xi32>
  return %d : i32
}
