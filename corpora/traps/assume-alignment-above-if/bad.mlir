func.func @f(%m: memref<8xi32>, %aligned: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.assume_alignment %m, 32 : memref<8xi32>
  %r = scf.if %aligned -> i32 {
    %v = memref.load %a[%c0] : memref<8xi32>
    scf.yield %v : i32
  } else {
    %v = memref.load %a[%c1] : memref<8xi32>
    scf.yield %v : i32
  }
  return %r : i32
}
