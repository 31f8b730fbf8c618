%T = type { [1 x i32] }
@g = global %T zeroinitializer, align 4
define ptr @f() {
  ret ptr null
}
