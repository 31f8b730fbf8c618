func.func @f(%x: vector<2xf64>, %n: vector<2xi64>) -> vector<2xf64> {
  %r = math.fpowi %x, %n : vector<2xf64>, vector<2xi64>
  return %r : vector<2xf64>
}
