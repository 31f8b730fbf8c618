func.func @f(%b: i32) -> (vector<[4]xi1>) {
  %n = arith.constant 100 : i32
  %m = llvm.intr.get.active.lane.mask %b, %n : i32, i32 to vector<[4]xi1>
  return %m : vector<[4]xi1>
}
