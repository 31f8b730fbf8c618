func.func @f(%m: memref<512xi32>, %i: vector<2xi8>, %k: vector<2xi1>, %p: vector<2xi32>) -> (vector<2xi32>) {
  %c = arith.constant 200 : index
  %r = vector.gather %m[%c][%i], %k, %p : memref<512xi32>, vector<2xi8>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %r : vector<2xi32>
}
