func.func @f(%x: i64, %y: i16) -> i64 {
  %c0 = arith.constant 0 : index
  %a = memref.alloca() : memref<1xi64>
  %b = memref.alloca() : memref<1xi16>
  memref.store %x, %a[%c0] : memref<1xi64>
  memref.store %y, %b[%c0] : memref<1xi16>
  %r = memref.load %a[%c0] : memref<1xi64>
  return %r : i64
}
