func.func @f(%k: vector<[4]xi1>) -> (i32) {
  %e = arith.extui %k : vector<[4]xi1> to vector<[4]xi32>
  %r = vector.reduction <add>, %e : vector<[4]xi32> into i32
  return %r : i32
}
