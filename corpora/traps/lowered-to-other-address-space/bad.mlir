module {
  llvm.func @f(%arg0: !llvm.ptr<3>, %arg1: !llvm.ptr<3>, %arg2: i64) -> f32 {
    %0 = llvm.mlir.poison : !llvm.struct<(ptr<3>, ptr<3>, i64)>
    %1 = llvm.insertvalue %arg0, %0[0] : !llvm.struct<(ptr<3>, ptr<3>, i64)> 
    %2 = llvm.insertvalue %arg1, %1[1] : !llvm.struct<(ptr<3>, ptr<3>, i64)> 
    %3 = llvm.insertvalue %arg2, %2[2] : !llvm.struct<(ptr<3>, ptr<3>, i64)> 
    %4 = llvm.extractvalue %3[1] : !llvm.struct<(ptr<3>, ptr<3>, i64)> 
    %5 = llvm.load %4 : !llvm.ptr<3> -> f32
    llvm.return %5 : f32
  }
}
