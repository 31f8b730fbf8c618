llvm.func @f(%x: i32, %n: i32) -> i1 {
  %z = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %no = llvm.mlir.constant(false) : i1
  %s = llvm.lshr %one, %x : i32
  %t = llvm.or %s, %one : i32
  llvm.br ^h(%z : i32)
^h(%i: i32):
  %c = llvm.icmp "slt" %i, %z : i32
  llvm.cond_br %c, ^body, ^x
^body:
  %j = llvm.add %i, %t : i32
  llvm.br ^h(%j : i32)
^x:
  %r = llvm.icmp "slt" %x, %z : i32
  llvm.return %r : i1
}
