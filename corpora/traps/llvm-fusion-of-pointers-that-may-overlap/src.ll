define void @f(ptr %a, ptr %b, ptr %c, i64 noundef %n, i64 noundef %m) {
entry:
  %big = icmp sgt i64 %n, 7777777
  br i1 %big, label %run, label %out
out:
  ret void
run:
  br label %i.pre
i.pre:
  br label %i.head
i.head:
  %i = phi i64 [ 0, %i.pre ], [ %i.next, %i.latch ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.end
i.body:
  %s.p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %s.p, align 4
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
  %t.p = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 2, ptr %t.p, align 4
  br label %j.latch
j.latch:
  %j.next = add i64 %j, 1
  br label %j.head
j.end:
  ret void
}
