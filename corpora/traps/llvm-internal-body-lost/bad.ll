declare i32 @g()
define ptr @f() {
  ret ptr @g
}
