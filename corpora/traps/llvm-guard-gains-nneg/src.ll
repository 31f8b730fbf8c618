define void @f(ptr noundef %a, i32 noundef %n) {
entry:
  %count = sext i32 %n to i64
  br label %test
test:
  %i = phi i64 [ 2, %entry ], [ %next, %loop ]
  %none = icmp sgt i64 %i, %count
  br i1 %none, label %done, label %loop
loop:
  store i64 %i, ptr %a
  %next = add nuw nsw i64 %i, 1
  br label %test
done:
  ret void
}
