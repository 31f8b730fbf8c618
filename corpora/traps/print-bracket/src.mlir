func.func @f() {
  vector.print punctuation <open>
  return
}
