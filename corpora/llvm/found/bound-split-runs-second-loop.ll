; refuted: loop-bound-split (value): the second loop is entered unless the counter equals the bound, so also when it is past it
; Natively, result[0] is 1 before, and 0 after.
; XFAIL: *
; RUN: opt %s -S '-passes=loop(loop-bound-split)'
define i64 @f() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %early = icmp slt i64 %i, 3
  br i1 %early, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  %last = phi i64 [ 1, %then ], [ 0, %else ]
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %last
}
