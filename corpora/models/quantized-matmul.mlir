// A product of bytes with zero points, scaled back to bytes.
#id = affine_map<(i, j) -> (i, j)>
!op = !transform.any_op
func.func @f(%a: tensor<?x512xi8>, %b: tensor<512x1000xi8>, %za: i32, %zb: i32) -> tensor<?x1000xi8> {
  %zero = arith.constant 0 : i32
  %c0 = arith.constant 0 : index
  %scale = arith.constant 300 : i32
  %low = arith.constant -128 : i32
  %high = arith.constant 127 : i32
  %n = tensor.dim %a, %c0 : tensor<?x512xi8>
  %empty = tensor.empty(%n) : tensor<?x1000xi32>
  %init = linalg.fill ins(%zero : i32) outs(%empty : tensor<?x1000xi32>) -> tensor<?x1000xi32>
  %c = linalg.quantized_matmul ins(%a, %b, %za, %zb : tensor<?x512xi8>, tensor<512x1000xi8>, i32, i32) outs(%init : tensor<?x1000xi32>) -> tensor<?x1000xi32>
  %out = tensor.empty(%n) : tensor<?x1000xi8>
  %y = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%c : tensor<?x1000xi32>) outs(%out : tensor<?x1000xi8>) {
  ^bb0(%v: i32, %unused: i8):
    %q = arith.divsi %v, %scale : i32
    %above = arith.maxsi %q, %low : i32
    %within = arith.minsi %above, %high : i32
    %r = arith.trunci %within : i32 to i8
    linalg.yield %r : i8
  } -> tensor<?x1000xi8>
  return %y : tensor<?x1000xi8>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %product = transform.structured.match ops{["linalg.quantized_matmul"]} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %product tile_sizes [6, 96, 100] interchange = [2, 0, 1] : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
