func.func @f(%x: index) -> index {
  %cm600 = arith.constant -600 : index
  %r = arith.maxsi %x, %cm600 : index
  return %r : index
}
