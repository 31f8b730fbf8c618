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
  br label %j.pre
j.pre:
  br label %j.head
j.head:
  %j = phi i64 [ 0, %j.pre ], [ %j.next, %j.latch ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.end
j.body:
  %y2.p = getelementptr inbounds i32, ptr %a, i64 %j
  %y2 = load i32, ptr %y2.p, align 4
  %is2 = icmp eq i32 %y2, 123456789
  %up2 = add i32 %y2, 1
  %isb2 = icmp eq i32 %y2, 123456790
  %or2 = or i1 %is2, %isb2
  %z2 = select i1 %or2, i32 %up2, i32 %y2
  %t2.p = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %z2, ptr %t2.p, align 4
  br label %j.latch
j.latch:
  %j.next = add i64 %j, 1
  br label %j.head
j.end:
  ret void
}
