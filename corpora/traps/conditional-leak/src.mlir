func.func @f(%c: i1, %d: i1, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<1xi32>
  memref.store %x, %t[%c0] : memref<1xi32>
  %r = memref.load %t[%c0] : memref<1xi32>
  scf.if %c {
    memref.dealloc %t : memref<1xi32>
  }
  scf.if %c {
  } else {
    memref.dealloc %t : memref<1xi32>
  }
  return %r : i32
}
