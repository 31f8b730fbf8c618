module {
  memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
  func.func @f() -> i1 {
    %true = arith.constant true
    return %true : i1
  }
}
