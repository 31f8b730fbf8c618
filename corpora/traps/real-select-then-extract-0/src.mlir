func.func @f(%c: i1, %a: tensor<?xi32>, %b: tensor<?xi32>, %i: index) -> i32 {
  cf.cond_br %c, ^j(%a : tensor<?xi32>), ^j(%b : tensor<?xi32>)
^j(%t: tensor<?xi32>):
  %v = tensor.extract %t[%i] : tensor<?xi32>
  return %v : i32
}
