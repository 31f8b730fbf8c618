#id = affine_map<(i) -> (i)>
func.func @f(%x: tensor<4xi32>, %s: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%x : tensor<4xi32>) outs(%x : tensor<4xi32>) {
  ^bb0(%a: i32, %b: i32):
    %v = vector.broadcast %a : i32 to vector<1xi32>
    vector.transfer_write %v, %s[%c0] {in_bounds = [true]} : vector<1xi32>, memref<1xi32>
    linalg.yield %a : i32
  } -> tensor<4xi32>
  return
}
