module {
  llvm.func @malloc(i64) -> !llvm.ptr
  llvm.func @f(%arg0: i32) -> !llvm.ptr {
    %0 = llvm.mlir.constant(1 : index) : i64
    %1 = llvm.mlir.zero : !llvm.ptr
    %2 = llvm.getelementptr %1[%0] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %3 = llvm.ptrtoint %2 : !llvm.ptr to i64
    %4 = llvm.mlir.constant(64 : index) : i64
    %5 = llvm.add %3, %4 : i64
    %6 = llvm.call @malloc(%5) : (i64) -> !llvm.ptr
    %7 = llvm.ptrtoint %6 : !llvm.ptr to i64
    %8 = llvm.sub %4, %0 : i64
    %9 = llvm.add %7, %8 : i64
    %10 = llvm.urem %9, %4 : i64
    %11 = llvm.sub %9, %10 : i64
    %12 = llvm.inttoptr %11 : i64 to !llvm.ptr
    %13 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %14 = llvm.insertvalue %6, %13[0] : !llvm.struct<(ptr, ptr, i64)> 
    %15 = llvm.insertvalue %12, %14[1] : !llvm.struct<(ptr, ptr, i64)> 
    %16 = llvm.mlir.constant(0 : index) : i64
    %17 = llvm.insertvalue %16, %15[2] : !llvm.struct<(ptr, ptr, i64)> 
    %18 = llvm.extractvalue %17[1] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.store %arg0, %18 : i32, !llvm.ptr
    %19 = llvm.extractvalue %17[1] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %19 : !llvm.ptr
  }
}

