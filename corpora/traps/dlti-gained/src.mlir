module {
  func.func @f(%a: i64) -> i64 {
    %i = arith.index_cast %a : i64 to index
    %r = arith.index_cast %i : index to i64
    return %r : i64
  }
}
