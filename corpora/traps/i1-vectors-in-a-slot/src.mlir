func.func @f(%v: vector<8xi1>) -> vector<8xi1> {
  %m = memref.alloca() : memref<vector<8xi1>>
  memref.store %v, %m[] : memref<vector<8xi1>>
  %r = memref.load %m[] : memref<vector<8xi1>>
  return %r : vector<8xi1>
}
