func.func @f(%t: tensor<4xf32>, %z: tensor<f32>) -> (tensor<f32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%s = %z) -> tensor<f32> {
    %j = arith.subi %c2, %i : index
    %p = tensor.extract_slice %t[%j] [2] [1] : tensor<4xf32> to tensor<2xf32>
    %n = linalg.reduce { arith.addf } ins(%p : tensor<2xf32>) outs(%s : tensor<f32>) dimensions = [0]
    scf.yield %n : tensor<f32>
  }
  return %r : tensor<f32>
}
