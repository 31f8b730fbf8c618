#map = affine_map<(d0) -> (d0)>
module {
  func.func private @use(tensor<4xi32>) -> tensor<4xi32>
  func.func @f() -> tensor<4xi32> {
    %0 = tensor.empty() : tensor<4xi32>
    %1 = call @use(%0) : (tensor<4xi32>) -> tensor<4xi32>
    %2 = tensor.empty() : tensor<4xi32>
    %3 = call @use(%2) : (tensor<4xi32>) -> tensor<4xi32>
    %4 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%1, %3 : tensor<4xi32>, tensor<4xi32>) outs(%1 : tensor<4xi32>) {
    ^bb0(%in: i32, %in_0: i32, %out: i32):
      %5 = arith.addi %in, %in_0 : i32
      linalg.yield %5 : i32
    } -> tensor<4xi32>
    return %4 : tensor<4xi32>
  }
}
