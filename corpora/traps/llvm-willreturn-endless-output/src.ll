declare void @print() willreturn
define void @f() mustprogress {
entry:
  br label %l
l:
  call void @print()
  br label %l
}
