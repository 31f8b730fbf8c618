func.func @f(%b: i32) -> (vector<[4]xi1>) {
  %n = arith.constant 100 : index
  %i = arith.index_castui %b : i32 to index
  %k = arith.subi %n, %i : index
  %m = vector.create_mask %k : vector<[4]xi1>
  return %m : vector<[4]xi1>
}
