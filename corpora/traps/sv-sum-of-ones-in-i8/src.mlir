func.func @f() -> (i8) {
  %o = arith.constant dense<1> : vector<[16]xi8>
  %r = vector.reduction <add>, %o : vector<[16]xi8> into i8
  return %r : i8
}
