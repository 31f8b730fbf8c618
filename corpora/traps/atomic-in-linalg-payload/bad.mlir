#id = affine_map<(i) -> (i)>
func.func @f(%x: memref<4xi32>, %y: memref<4xi32>, %s: memref<i32>) {
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%x : memref<4xi32>) outs(%y : memref<4xi32>) {
  ^bb0(%a: i32, %b: i32):
    %o = memref.atomic_rmw muli %a, %s[] : (i32, memref<i32>) -> i32
    linalg.yield %a : i32
  }
  return
}
