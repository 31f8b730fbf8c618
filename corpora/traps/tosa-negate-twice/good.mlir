func.func @f(%a: tensor<2xi8>) -> (tensor<2xi8>) {
  %r = tosa.clamp %a {min_val = -127 : i8, max_val = 127 : i8} : (tensor<2xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}
