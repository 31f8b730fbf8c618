func.func @f(%m: memref<4xi32>) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %c0 = arith.constant 0 : index
  %h = memref.alloca() : memref<2xi32>
  linalg.fill ins(%c0_i32 : i32) outs(%h : memref<2xi32>)
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xi32>) {
    ^bb0(%v: i32):
    %b = arith.andi %v, %c1_i32 : i32
    %at = arith.index_cast %b : i32 to index
    %k = memref.load %h[%at] : memref<2xi32>
    %s = arith.addi %k, %c1_i32 : i32
    memref.store %s, %h[%at] : memref<2xi32>
    linalg.yield %v : i32
  }
  %r = memref.load %h[%c0] : memref<2xi32>
  return %r : i32
}
