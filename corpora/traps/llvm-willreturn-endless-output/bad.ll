declare void @print() willreturn
define void @f() mustprogress willreturn {
entry:
  br label %l
l:
  call void @print()
  br label %l
}
