func.func @f(%t: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.forall (%i) in (%n) shared_outs(%o = %t) -> tensor<?xi32> {
    %v = vector.transfer_read %t[%c0], %c0_i32 : tensor<?xi32>, vector<4xi32>
    %x = vector.reduction <add>, %v : vector<4xi32> into i32
    %s = tensor.from_elements %x : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  return %r : tensor<?xi32>
}
