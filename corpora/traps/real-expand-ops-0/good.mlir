module {
  func.func @f(%arg0: f32, %arg1: f32, %arg2: bf16) -> (f32, f32, bf16) {
    %0 = arith.cmpf ugt, %arg0, %arg1 : f32
    %1 = arith.select %0, %arg0, %arg1 : f32
    %2 = arith.cmpf uno, %arg0, %arg0 : f32
    %3 = arith.select %2, %arg1, %1 : f32
    %4 = arith.bitcast %arg2 : bf16 to i16
    %5 = arith.extui %4 : i16 to i32
    %c16_i32 = arith.constant 16 : i32
    %6 = arith.shli %5, %c16_i32 : i32
    %7 = arith.bitcast %6 : i32 to f32
    %8 = arith.cmpf une, %arg0, %arg0 : f32
    %c32767_i32 = arith.constant 32767 : i32
    %c32704_i16 = arith.constant 32704 : i16
    %c16_i32_0 = arith.constant 16 : i32
    %c1_i32 = arith.constant 1 : i32
    %9 = arith.bitcast %arg0 : f32 to i32
    %10 = arith.shrui %9, %c16_i32_0 : i32
    %11 = arith.andi %10, %c1_i32 : i32
    %12 = arith.addi %11, %c32767_i32 : i32
    %13 = arith.addi %9, %12 : i32
    %14 = arith.shrui %13, %c16_i32_0 : i32
    %15 = arith.trunci %14 : i32 to i16
    %16 = arith.select %8, %c32704_i16, %15 : i16
    %17 = arith.bitcast %16 : i16 to bf16
    return %3, %7, %17 : f32, f32, bf16
  }
}
