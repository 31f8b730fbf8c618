func.func @f(%n: index, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %x) -> i32 {
    %a = memref.alloc() : memref<4xi32>
    memref.store %s, %a[%c0] : memref<4xi32>
    %b = memref.alloc() : memref<8xi32>
    %o = memref.load %a[%c0] : memref<4xi32>
    memref.store %o, %b[%c0] : memref<8xi32>
    %v = memref.load %b[%c0] : memref<8xi32>
    memref.dealloc %b : memref<8xi32>
    scf.yield %v : i32
  }
  return %r : i32
}
