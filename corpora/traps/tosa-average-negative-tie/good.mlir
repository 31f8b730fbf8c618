func.func @f(%a: tensor<1x1x2x1xi8>) -> (tensor<1x1x1x1xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %x = tensor.extract %a[%c0, %c0, %c0, %c0] : tensor<1x1x2x1xi8>
  %y = tensor.extract %a[%c0, %c0, %c1, %c0] : tensor<1x1x2x1xi8>
  %p = arith.extsi %x : i8 to i32
  %q = arith.extsi %y : i8 to i32
  %s = arith.addi %p, %q : i32
  %g = arith.cmpi sge, %s, %zero : i32
  %e = arith.extui %g : i1 to i32
  %u = arith.addi %s, %e : i32
  %h = arith.shrsi %u, %one : i32
  %n = arith.trunci %h : i32 to i8
  %r = tensor.from_elements %n : tensor<1x1x1x1xi8>
  return %r : tensor<1x1x1x1xi8>
}
