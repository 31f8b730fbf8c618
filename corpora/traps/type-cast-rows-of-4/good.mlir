func.func @f(%a: memref<2x4xf32>) -> vector<2x4xf32> {
  %t = memref.alloca() {alignment = 64} : memref<2x4xf32>
  memref.copy %a, %t : memref<2x4xf32> to memref<2x4xf32>
  %w = vector.type_cast %t : memref<2x4xf32> to memref<vector<2x4xf32>>
  %r = memref.load %w[] : memref<vector<2x4xf32>>
  return %r : vector<2x4xf32>
}
