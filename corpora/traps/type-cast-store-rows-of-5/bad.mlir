func.func @f(%v: vector<2x5xi16>) -> i16 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloca() {alignment = 64} : memref<2x5xi16>
  %w = vector.type_cast %m : memref<2x5xi16> to memref<vector<2x5xi16>>
  memref.store %v, %w[] : memref<vector<2x5xi16>>
  %r = memref.load %m[%c1, %c4] : memref<2x5xi16>
  return %r : i16
}
