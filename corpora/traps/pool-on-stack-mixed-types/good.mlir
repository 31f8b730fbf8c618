func.func @f(%x: i64, %y: i16) -> i64 {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %p = memref.alloca() : memref<16xi8>
  %a = memref.view %p[%c0][] : memref<16xi8> to memref<1xi64>
  %b = memref.view %p[%c8][] : memref<16xi8> to memref<1xi16>
  memref.store %x, %a[%c0] : memref<1xi64>
  memref.store %y, %b[%c0] : memref<1xi16>
  %r = memref.load %a[%c0] : memref<1xi64>
  return %r : i64
}
