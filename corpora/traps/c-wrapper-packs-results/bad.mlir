module {
  llvm.func @f(%arg0: i8, %arg1: i64) -> !llvm.struct<packed (i8, i64)> attributes {llvm.emit_c_interface} {
    %0 = llvm.mlir.poison : !llvm.struct<packed (i8, i64)>
    %1 = llvm.insertvalue %arg0, %0[0] : !llvm.struct<packed (i8, i64)> 
    %2 = llvm.insertvalue %arg1, %1[1] : !llvm.struct<packed (i8, i64)> 
    llvm.return %2 : !llvm.struct<packed (i8, i64)>
  }
  llvm.func @_mlir_ciface_f(%arg0: !llvm.ptr, %arg1: i8, %arg2: i64) attributes {llvm.emit_c_interface} {
    %0 = llvm.call @f(%arg1, %arg2) : (i8, i64) -> !llvm.struct<packed (i8, i64)>
    llvm.store %0, %arg0 : !llvm.struct<packed (i8, i64)>, !llvm.ptr
    llvm.return
  }
}

