func.func @f(%t: tensor<2x4xi32>, %p: vector<2xi32>) -> (vector<2xi32>) {
  %c0 = arith.constant 0 : index
  %s = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<2x4xi32> to tensor<2x2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %u = linalg.copy ins(%s : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %i = arith.constant dense<[0, 3]> : vector<2xi32>
  %k = arith.constant dense<true> : vector<2xi1>
  %r = vector.gather %s[%c0, %c0][%i], %k, %p : tensor<2x2xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %r : vector<2xi32>
}
