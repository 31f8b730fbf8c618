// A product whose left operand is made positive only if a flag says so.
!op = !transform.any_op
func.func @f(%a: tensor<?x384xf32>, %b: tensor<384x384xf32>, %flag: i1) -> tensor<?x384xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?x384xf32>
  %left = scf.if %flag -> tensor<?x384xf32> {
    %fresh = tensor.empty(%n) : tensor<?x384xf32>
    %positive = linalg.abs ins(%a : tensor<?x384xf32>) outs(%fresh : tensor<?x384xf32>) -> tensor<?x384xf32>
    scf.yield %positive : tensor<?x384xf32>
  } else {
    scf.yield %a : tensor<?x384xf32>
  }
  %empty = tensor.empty(%n) : tensor<?x384xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x384xf32>) -> tensor<?x384xf32>
  %c = linalg.matmul ins(%left, %b : tensor<?x384xf32>, tensor<384x384xf32>) outs(%init : tensor<?x384xf32>) -> tensor<?x384xf32>
  return %c : tensor<?x384xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %product = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %tile, %grid = transform.structured.tile_using_forall %product num_threads [0, 5] : (!op) -> (!op, !op)
    transform.yield
  }
}
