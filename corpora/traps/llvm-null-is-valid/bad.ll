define i1 @f(ptr noundef %p) null_pointer_is_valid {
  ret i1 false
}
