module {
  func.func @f(%arg0: f64, %arg1: i16) -> (i16, index) {
    %0 = llvm.mlir.constant(-1.000000e+02 : f64) : f64
    %1 = llvm.mlir.constant(0 : index) : i64
    %2 = builtin.unrealized_conversion_cast %1 : i64 to index
    %3 = llvm.mlir.constant(0 : i16) : i16
    %4 = llvm.mlir.constant(1 : index) : i64
    %5 = llvm.mlir.constant(1.270000e+02 : f64) : f64
    %6 = llvm.mlir.constant(5000 : i16) : i16
    %7 = llvm.fcmp "oge" %arg0, %0 : f64
    %8 = llvm.fcmp "olt" %arg0, %5 : f64
    %9 = llvm.and %7, %8 : i1
    %10 = llvm.fptosi %arg0 : f64 to i16
    %11 = llvm.select %9, %10, %3 : i1, i16
    llvm.br ^bb1(%3, %1 : i16, i64)
  ^bb1(%12: i16, %13: i64):  // 2 preds: ^bb0, ^bb2
    %14 = builtin.unrealized_conversion_cast %13 : i64 to index
    %15 = builtin.unrealized_conversion_cast %14 : index to i64
    %16 = llvm.icmp "slt" %12, %arg1 : i16
    llvm.cond_br %16, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    %17 = llvm.add %15, %4 : i64
    %18 = builtin.unrealized_conversion_cast %17 : i64 to index
    %19 = llvm.add %12, %6 : i16
    llvm.br ^bb1(%19, %17 : i16, i64)
  ^bb3:  // pred: ^bb1
    return %11, %14 : i16, index
  }
}

