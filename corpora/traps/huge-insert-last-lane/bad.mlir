func.func @f(%a: vector<70000xi8>, %x: i8) -> (i8) {
  %i = vector.insert %x, %a[69998] : i8 into vector<70000xi8>
  %r = vector.extract %i[69999] : i8 from vector<70000xi8>
  return %r : i8
}
