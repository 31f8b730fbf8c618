memref.global @g : memref<2xi32> = dense<[1, 2]> {alignment = 16 : i64}
llvm.func @f() {
  llvm.return
}
