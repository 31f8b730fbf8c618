func.func @f(%a: tensor<1x1x1xi8>, %b: tensor<1x1x1xi8>, %z: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %c0 = arith.constant 0 : index
  %x = tensor.extract %a[%c0, %c0, %c0] : tensor<1x1x1xi8>
  %y = tensor.extract %b[%c0, %c0, %c0] : tensor<1x1x1xi8>
  %o = tensor.extract %z[%c0, %c0] : tensor<1x1xf32>
  %p = arith.sitofp %x : i8 to f32
  %q = arith.sitofp %y : i8 to f32
  %m = arith.mulf %p, %q : f32
  %s = arith.addf %o, %m : f32
  %r = tensor.from_elements %s : tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}
