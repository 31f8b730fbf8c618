func.func @f(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xi32>) {
    ^bb0(%v: i32):
    %k = memref.load %m[%c0] : memref<4xi32>
    %s = arith.addi %v, %k : i32
    linalg.yield %s : i32
  }
  return
}
