func.func @f(%x: i1) -> i1 {
  %m = memref.alloca() {alignment = 16} : memref<8xi1>
  linalg.fill ins(%x : i1) outs(%m : memref<8xi1>)
  %w = vector.type_cast %m : memref<8xi1> to memref<vector<8xi1>>
  %v = memref.load %w[] : memref<vector<8xi1>>
  %r = vector.extract %v[3] : i1 from vector<8xi1>
  return %r : i1
}
