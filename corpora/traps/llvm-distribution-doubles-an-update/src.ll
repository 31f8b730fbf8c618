define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %c, i64 noundef %n, i64 noundef %m) {
entry:
  br label %i.pre
i.pre:
  br label %i.head
i.head:
  %i = phi i64 [ 0, %i.pre ], [ %i.next, %i.latch ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.end
i.body:
  %y.p = getelementptr inbounds i32, ptr %a, i64 %i
  %y = load i32, ptr %y.p, align 4
  %is = icmp eq i32 %y, 123456789
  %up = add i32 %y, 1
  %isb = icmp eq i32 %y, 123456790
  %or = or i1 %is, %isb
  %z = select i1 %or, i32 %up, i32 %y
  %t.p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %z, ptr %t.p, align 4
  %u.p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %u.p, align 4
  br label %i.latch
i.latch:
  %i.next = add i64 %i, 1
  br label %i.head
i.end:
  ret void
}
