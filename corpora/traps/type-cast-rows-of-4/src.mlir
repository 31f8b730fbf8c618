func.func @f(%a: memref<2x4xf32>) -> vector<2x4xf32> {
  %c0 = arith.constant 0 : index
  %c0_f32 = arith.constant 0.0 : f32
  %r = vector.transfer_read %a[%c0, %c0], %c0_f32 : memref<2x4xf32>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
