define void @f(ptr %p) memory(argmem: readwrite) {
  %q = load ptr, ptr %p
  store i8 0, ptr %q
  ret void
}
