llvm.mlir.global external @g(dense<[1, 2]> : tensor<2xi32>) {addr_space = 0 : i32, alignment = 16 : i64} : !llvm.array<2 x i32>
llvm.func @f() {
  llvm.return
}
