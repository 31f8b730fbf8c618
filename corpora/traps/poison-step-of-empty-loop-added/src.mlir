llvm.func @f(%x: i32, %n: i32) -> i1 {
  %z = llvm.mlir.constant(0 : i32) : i32
  %r = llvm.icmp "slt" %x, %z : i32
  llvm.return %r : i1
}
