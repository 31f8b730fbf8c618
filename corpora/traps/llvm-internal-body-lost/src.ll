define internal i32 @g() {
  ret i32 1
}
define ptr @f() {
  ret ptr @g
}
