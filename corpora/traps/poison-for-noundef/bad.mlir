llvm.func internal @g(%x: i32, %y: i32 {llvm.noundef}) -> i32 {
  llvm.return %x : i32
}
llvm.func @f(%x: i32) -> i32 {
  %y = llvm.mlir.poison : i32
  %r = llvm.call @g(%x, %y) : (i32, i32) -> i32
  llvm.return %r : i32
}
