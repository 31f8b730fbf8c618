func.func @f(%n: index, %c: i1) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.if %c -> tensor<?xi32> {
    %m = arith.addi %n, %n overflow<nsw> : index
    %big = arith.constant 1000 : index
    %ok = arith.cmpi ult, %n, %big : index
    cf.assert %ok, "negative"
    %t = tensor.empty(%m) : tensor<?xi32>
    scf.yield %t : tensor<?xi32>
  } else {
    %t = tensor.empty(%c1) : tensor<?xi32>
    scf.yield %t : tensor<?xi32>
  }
  %d = tensor.dim %r, %c0 : tensor<?xi32>
  return %d : index
}
