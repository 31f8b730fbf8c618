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
  %t.p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 2, ptr %t.p, align 4
  br label %i.latch
i.latch:
  %i.next = add i64 %i, 1
  br label %i.head
i.end:
  ret void
}
