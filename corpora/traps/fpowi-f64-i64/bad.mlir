func.func @f(%x: vector<2xf64>, %n: vector<2xi64>) -> vector<2xf64> {
  %e = arith.sitofp %n : vector<2xi64> to vector<2xf64>
  %r = math.powf %x, %e : vector<2xf64>
  return %r : vector<2xf64>
}
