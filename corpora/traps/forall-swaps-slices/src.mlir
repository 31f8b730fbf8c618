func.func @f(%t: tensor<2xi32>) -> tensor<2xi32> {
  %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<2xi32> {
    %a = tensor.extract_slice %o[0] [1] [1] : tensor<2xi32> to tensor<1xi32>
    %b = tensor.extract_slice %o[1] [1] [1] : tensor<2xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %o[1] [1] [1] : tensor<1xi32> into tensor<2xi32>
      tensor.parallel_insert_slice %b into %o[0] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %r : tensor<2xi32>
}
