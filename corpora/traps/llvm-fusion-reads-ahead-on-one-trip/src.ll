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
  %x.p = getelementptr inbounds i32, ptr %c, i64 %i
  %x = load i32, ptr %x.p, align 4
  %s.p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %s.p, align 4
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
  %up = add i64 %j, 1
  %k.is = icmp eq i64 %j, 7777777
  %k = select i1 %k.is, i64 %up, i64 %j
  %y.p = getelementptr inbounds i32, ptr %a, i64 %k
  %y = load i32, ptr %y.p, align 4
  %t.p = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %y, ptr %t.p, align 4
  br label %j.latch
j.latch:
  %j.next = add i64 %j, 1
  br label %j.head
j.end:
  ret void
}
