func.func @f(%m: memref<4xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], library_call = "square"} outs(%m : memref<4xi32>) {
    ^bb0(%v: i32):
    %s = arith.addi %v, %v : i32
    linalg.yield %s : i32
  }
  return
}
