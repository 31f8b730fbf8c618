@s = private unnamed_addr constant [2 x i8] c"a\00"
@t = constant ptr @s
define i8 @f() {
  %p = load ptr, ptr @t
  %v = load i8, ptr %p
  ret i8 %v
}
