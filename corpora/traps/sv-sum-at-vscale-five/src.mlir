func.func @f(%a: vector<[4]xi32>, %z: i32) -> (i32) {
  %r = vector.reduction <add>, %a, %z : vector<[4]xi32> into i32
  return %r : i32
}
