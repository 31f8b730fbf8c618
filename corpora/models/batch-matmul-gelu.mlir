// A batch of products, with a GELU.
#id = affine_map<(b, i, j) -> (b, i, j)>
!op = !transform.any_op
func.func @f(%a: tensor<12x197x64xf32>, %b: tensor<12x64x200xf32>) -> tensor<12x197x200xf32> {
  %zero = arith.constant 0.0 : f32
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1.0 : f32
  %root = arith.constant 0.707106769 : f32
  %empty = tensor.empty() : tensor<12x197x200xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<12x197x200xf32>) -> tensor<12x197x200xf32>
  %c = linalg.batch_matmul ins(%a, %b : tensor<12x197x64xf32>, tensor<12x64x200xf32>) outs(%init : tensor<12x197x200xf32>) -> tensor<12x197x200xf32>
  %y = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%c : tensor<12x197x200xf32>) outs(%empty : tensor<12x197x200xf32>) {
  ^bb0(%v: f32, %unused: f32):
    %s = arith.mulf %root, %v : f32
    %e = math.erf %s : f32
    %p = arith.addf %one, %e : f32
    %h = arith.mulf %half, %v : f32
    %r = arith.mulf %h, %p : f32
    linalg.yield %r : f32
  } -> tensor<12x197x200xf32>
  return %y : tensor<12x197x200xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %tail = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.fuse %tail tile_sizes [1, 24, 48] interchange [0, 2, 1] : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
