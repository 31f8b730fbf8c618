func.func @f(%a: vector<70000xi8>, %x: i8) -> (i8) {
  return %x : i8
}
