func.func @f(%m: memref<2x2xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%m : memref<2x2xi32>) outs(%m : memref<2x2xi32>) {
    ^bb0(%v: i32, %o: i32):
    linalg.yield %v : i32
  }
  return
}
