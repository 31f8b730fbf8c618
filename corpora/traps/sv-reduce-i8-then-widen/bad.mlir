func.func @f(%k: vector<[4]xi1>) -> (i32) {
  %e = arith.extui %k : vector<[4]xi1> to vector<[4]xi8>
  %s = vector.reduction <add>, %e : vector<[4]xi8> into i8
  %r = arith.extui %s : i8 to i32
  return %r : i32
}
