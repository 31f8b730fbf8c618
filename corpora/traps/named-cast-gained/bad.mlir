func.func @f(%a: tensor<2x2x2xi8>, %b: tensor<2x2x2xi8>, %z: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.batch_reduce_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<2x2x2xi8>, tensor<2x2x2xi8>) outs(%z : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
