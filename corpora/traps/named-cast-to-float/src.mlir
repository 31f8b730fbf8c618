func.func @f(%a: tensor<1x1x1xi8>, %b: tensor<1x1x1xi8>, %z: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %r = linalg.batch_reduce_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<1x1x1xi8>, tensor<1x1x1xi8>) outs(%z : tensor<1x1xf32>) -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}
