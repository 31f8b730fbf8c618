define i1 @f() {
  %a = alloca [4 x i32]
  %b = alloca [4 x i32]
  %c = icmp ult ptr %a, %b
  ret i1 false
}
