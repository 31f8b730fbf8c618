func.func @f(%v: vector<4xi32>) {
  vector.print %v : vector<4xi32>
  return
}
