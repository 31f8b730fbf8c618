func.func private @abort_if_zero(index)
func.func private @guard(%d: index) {
  call @abort_if_zero(%d) : (index) -> ()
  return
}
func.func @f(%x: index, %d: index) -> index {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %q = index.remu %x, %d
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%s = %c0) -> index {
    func.call @guard(%d) : (index) -> ()
    %t = index.add %s, %q
    scf.yield %t : index
  }
  return %r : index
}
