func.func @f(%c: i1, %a: tensor<?xi32>, %b: tensor<?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.if %c -> index { %d = tensor.dim %a, %c0 : tensor<?xi32>
 scf.yield %d : index } else { %d = tensor.dim %b, %c0 : tensor<?xi32>
 scf.yield %d : index }
  return %r : index
}
