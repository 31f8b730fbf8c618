func.func @f(%b: i32) -> i32 {
  %x = arith.bitcast %b : i32 to f32
  %t = tensor.from_elements %x : tensor<f32>
  %y = tensor.extract %t[] : tensor<f32>
  %r = arith.bitcast %y : f32 to i32
  return %r : i32
}
