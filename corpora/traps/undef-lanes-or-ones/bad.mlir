func.func @f(%x: vector<4xi32>) -> vector<4xi32> {
  %u = llvm.mlir.undef : vector<4xi32>
  %ones = arith.constant dense<-1> : vector<4xi32>
  %m = arith.ori %u, %ones : vector<4xi32>
  return %ones : vector<4xi32>
}
