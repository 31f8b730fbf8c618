define i1 @f(ptr noalias %p, ptr noalias %q) {
  ret i1 false
}
