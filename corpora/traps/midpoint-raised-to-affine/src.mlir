func.func @f(%a: index, %b: index) -> index {
  %c1 = arith.constant 1 : index
  %x = arith.xori %a, %b : index
  %h = arith.shrsi %x, %c1 : index
  %y = arith.andi %a, %b : index
  %r = arith.addi %h, %y : index
  return %r : index
}
