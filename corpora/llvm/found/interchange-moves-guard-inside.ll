; native: loop-interchange (value): the test that guards the inner loop stays inside, so with no rows the new outer loop makes 2^63 trips
; RUN: opt %s '-passes=loop(loop-interchange)' -loop-interchange-profitabilities=ignore -S
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
define void @f(ptr noalias noundef %grid, i32 noundef %rows) {
entry:
  %any = icmp sgt i32 %rows, 0
  %count = zext i32 %rows to i64
  br label %columns
columns:
  %c = phi i64 [ 0, %entry ], [ %c.next, %latch ]
  br i1 %any, label %start, label %latch
start:
  br label %cells
cells:
  %r = phi i64 [ 0, %start ], [ %r.next, %cells ]
  %cell = getelementptr inbounds [32 x i32], ptr %grid, i64 %r, i64 %c
  store i32 1, ptr %cell
  %r.next = add nuw nsw i64 %r, 1
  %done = icmp eq i64 %r.next, %count
  br i1 %done, label %latch, label %cells
latch:
  %c.next = add nuw nsw i64 %c, 1
  %end = icmp eq i64 %c.next, 32
  br i1 %end, label %exit, label %columns
exit:
  ret void
}
