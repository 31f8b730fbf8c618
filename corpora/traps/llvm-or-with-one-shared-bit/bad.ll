define i32 @f(i32 noundef %x, i32 noundef %y) {
  %l = and i32 %x, 31
  %u = shl i32 %x, 4
  %t = add i32 %l, %u
  %h = mul i32 %y, 2654435761
  %is = icmp eq i32 %h, 123456789
  %r = select i1 %is, i32 %t, i32 0
  ret i32 %r
}
