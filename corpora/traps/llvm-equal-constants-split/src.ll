@a = private unnamed_addr constant [2 x i8] c"a\00"
@b = private unnamed_addr constant [2 x i8] c"a\00"
define i1 @f() {
  ret i1 true
}
