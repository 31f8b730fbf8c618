; refuted: loop-vectorize (bounds): a wide load takes the gap after each element too, and the last trip, which is left to the scalar loop, loads nothing
; Natively, with n = 32 and 63 elements that end at an unmapped page, only AFTER crashes.
; XFAIL: *
; RUN: opt %s -S -passes=loop-vectorize
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) "target-cpu"="x86-64-v3" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = getelementptr inbounds [2 x i32], ptr %a, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %value, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
