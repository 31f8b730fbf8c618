func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c2 = arith.constant 2 : index
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<4xi32> {
    %mine = arith.muli %i, %c2 : index
    %other = arith.subi %c2, %mine : index
    %s = tensor.extract_slice %t[%other] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %own = tensor.extract_slice %o[%mine] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %k = linalg.copy ins(%s : tensor<2xi32>) outs(%own : tensor<2xi32>) -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %k into %o[%mine] [2] [1] : tensor<2xi32> into tensor<4xi32>
    }
  }
  return %r : tensor<4xi32>
}
