func.func @f(%b: i32) -> (vector<[4]xi1>) {
  %n = arith.constant dense<100> : vector<[4]xi32>
  %s = llvm.intr.stepvector : vector<[4]xi32>
  %v = vector.broadcast %b : i32 to vector<[4]xi32>
  %t = arith.addi %v, %s : vector<[4]xi32>
  %m = arith.cmpi ult, %t, %n : vector<[4]xi32>
  return %m : vector<[4]xi1>
}
