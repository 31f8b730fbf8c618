@k = weak constant i32 1
define i32 @f() {
  %v = load i32, ptr @k
  ret i32 1
}
