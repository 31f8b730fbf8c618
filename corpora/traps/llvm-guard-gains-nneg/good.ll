define void @f(ptr noundef %a, i32 noundef %n) {
entry:
  %count = sext i32 %n to i64
  %none = icmp sgt i64 2, %count
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 2, %entry ], [ %next, %loop ]
  store i64 %i, ptr %a
  %next = add nuw nsw i64 %i, 1
  %last = icmp sgt i64 %next, %count
  br i1 %last, label %done, label %loop
done:
  ret void
}
