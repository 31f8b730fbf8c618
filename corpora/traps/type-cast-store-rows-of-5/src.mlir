func.func @f(%v: vector<2x5xi16>) -> i16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloca() {alignment = 64} : memref<2x5xi16>
  vector.transfer_write %v, %m[%c0, %c0] : vector<2x5xi16>, memref<2x5xi16>
  %r = memref.load %m[%c1, %c4] : memref<2x5xi16>
  return %r : i16
}
