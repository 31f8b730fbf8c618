module {
  func.func private @h(%arg0: i32) -> i32 {
    return %arg0 : i32
  }
  func.func @f(%arg0: i32, %arg1: i32) -> i32 {
    %0 = call @h(%arg0) : (i32) -> i32
    return %0 : i32
  }
}
