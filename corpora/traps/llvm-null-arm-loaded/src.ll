define void @f(i1 noundef %c, ptr dereferenceable(4) %p) {
  %q = select i1 %c, ptr %p, ptr null
  ret void
}
