@s = global [8 x i8] c", !dbg a"
define i8 @f() {
  %v = load i8, ptr getelementptr (i8, ptr @s, i64 7)
  ret i8 %v
}
