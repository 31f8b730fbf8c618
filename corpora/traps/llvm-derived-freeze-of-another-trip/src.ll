define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %in, i32 %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %carried = phi i32 [ 0, %entry ], [ %x, %loop ]
  %c = freeze i32 %p
  %pin = getelementptr inbounds i32, ptr %in, i64 %i
  %y = load i32, ptr %pin
  %x = and i32 %y, %c
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %carried, ptr %pa
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %c, ptr %pb
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
