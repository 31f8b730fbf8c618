func.func @f(%x: vector<2xf16>) -> vector<1xi32> {
  %nan = arith.constant dense<0x7E00> : vector<2xf16>
  %n = arith.cmpf uno, %x, %x : vector<2xf16>
  %y = arith.select %n, %nan, %x : vector<2xi1>, vector<2xf16>
  %r = vector.bitcast %y : vector<2xf16> to vector<1xi32>
  return %r : vector<1xi32>
}
