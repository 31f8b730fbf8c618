func.func @f(%v: vector<8xi1>) -> vector<8xi1> {
  return %v : vector<8xi1>
}
