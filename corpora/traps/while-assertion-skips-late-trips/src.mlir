func.func @f(%a: memref<?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %v = memref.load %a[%i] : memref<?xi32>
  %ok = arith.cmpi sge, %v, %z : i32
  cf.assert %ok, "negative"
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi ne, %v, %z : i32
  cf.cond_br %more, ^loop(%j : index), ^exit
^exit:
  return %i : index
}
