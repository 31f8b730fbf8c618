func.func @f(%c: i1, %x: i32) -> (memref<1xi32>, memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<1xi32>
  scf.if %c {
    memref.dealloc %t : memref<1xi32>
  } else {
    memref.dealloc %t : memref<1xi32>
  }
  %a = memref.alloc() : memref<1xi32>
  memref.store %x, %a[%c0] : memref<1xi32>
  return %a, %a : memref<1xi32>, memref<1xi32>
}
