func.func @f(%m: memref<512xi32>, %i: vector<2xi8>, %k: vector<2xi1>, %p: vector<2xi32>) -> (vector<2xi32>) {
  %c = arith.constant 200 : index
  %j = arith.extui %i : vector<2xi8> to vector<2xi32>
  %r = vector.gather %m[%c][%j], %k, %p : memref<512xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %r : vector<2xi32>
}
