func.func @f() {
  vector.print punctuation <close>
  return
}
