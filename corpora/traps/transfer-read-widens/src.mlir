func.func @f(%t: tensor<4xi8>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %v = vector.transfer_read %t[%c0], %c0_i8 : tensor<4xi8>, vector<4xi8>
  %r = arith.extui %v : vector<4xi8> to vector<4xi32>
  return %r : vector<4xi32>
}
