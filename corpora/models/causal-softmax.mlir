// A softmax over each row's prefix, for any length.
#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!op = !transform.any_op
func.func @f(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?x?xf32>
  %m = tensor.dim %x, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%n, %m) : tensor<?x?xf32>
  %masked = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<?x?xf32>) outs(%empty : tensor<?x?xf32>) {
  ^bb0(%v: f32, %unused: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %seen = arith.cmpi sle, %j, %i : index
    %r = arith.select %seen, %v, %lowest : f32
    linalg.yield %r : f32
  } -> tensor<?x?xf32>
  %exp = linalg.exp ins(%masked : tensor<?x?xf32>) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  %rows = tensor.empty(%n) : tensor<?xf32>
  %none = linalg.fill ins(%zero : f32) outs(%rows : tensor<?xf32>) -> tensor<?xf32>
  %sum = linalg.reduce { arith.addf } ins(%exp : tensor<?x?xf32>) outs(%none : tensor<?xf32>) dimensions = [1]
  %wide = linalg.broadcast ins(%sum : tensor<?xf32>) outs(%empty : tensor<?x?xf32>) dimensions = [1]
  %y = linalg.div ins(%exp, %wide : tensor<?x?xf32>, tensor<?x?xf32>) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %mask = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %tile, %loops:2 = transform.structured.tile_using_for %mask tile_sizes [4, 8] : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %tile vector_sizes [4, 8] : !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.vector.lower_masked_transfers } : !op
    %last = transform.structured.match ops{["linalg.div"]} in %root : (!op) -> !op
    %part, %grid = transform.structured.tile_using_forall %last tile_sizes [16, 0] : (!op) -> (!op, !op)
    transform.yield
  }
}
