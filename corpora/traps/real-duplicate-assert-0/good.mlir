module {
  func.func @f(%arg0: i1, %arg1: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %arg2 = %c0 to %arg1 step %c1 {
      cf.assert %arg0, "b"
    }
    return
  }
}
