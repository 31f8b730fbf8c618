func.func @f(%n: i8) -> i8 {
  return %n : i8
}
