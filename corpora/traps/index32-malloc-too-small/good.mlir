module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  llvm.func @malloc(i32) -> !llvm.ptr
  llvm.func @free(!llvm.ptr)
  llvm.func @f(%k: i8, %x: i32) -> i32 {
    %c1 = llvm.mlir.constant(1 : i32) : i32
    %size = llvm.mlir.constant(4 : i32) : i32
    %i = llvm.zext %k : i8 to i32
    %n = llvm.add %i, %c1 : i32
    %bytes = llvm.mul %size, %n : i32
    %p = llvm.call @malloc(%bytes) : (i32) -> !llvm.ptr
    %e = llvm.getelementptr %p[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %x, %e : i32, !llvm.ptr
    %v = llvm.load %e : !llvm.ptr -> i32
    llvm.call @free(%p) : (!llvm.ptr) -> ()
    llvm.return %v : i32
  }
}
