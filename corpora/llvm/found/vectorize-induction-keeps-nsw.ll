; refuted: loop-vectorize (poison): `lane * step` gets nsw, though only `first + lane * step` is known to fit
; XFAIL: *
; RUN: opt %s -passes=loop-vectorize -force-vector-width=8 -force-vector-interleave=1 -S
define void @ramp(ptr noundef %out, i32 noundef %first, i32 noundef %step) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %value = phi i32 [ %first, %entry ], [ %value.next, %loop ]
  %at = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %value, ptr %at
  %value.next = add nsw i32 %value, %step
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, 16
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
