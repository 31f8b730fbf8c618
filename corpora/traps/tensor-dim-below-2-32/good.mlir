func.func @f(%t: tensor<?xi8>) -> i64 {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xi8>
  %r = arith.index_castui %n : index to i64
  return %r : i64
}
