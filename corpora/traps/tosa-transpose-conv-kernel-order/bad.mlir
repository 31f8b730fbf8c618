func.func @f(%a: tensor<1x1x2x1xi8>, %w: tensor<1x1x2x1xi8>, %b: tensor<1xi32>) -> (tensor<1x1x4x1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bias = tensor.extract %b[%c0] : tensor<1xi32>
  %a0n = tensor.extract %a[%c0, %c0, %c0, %c0] : tensor<1x1x2x1xi8>
  %a0 = arith.extsi %a0n : i8 to i32
  %a1n = tensor.extract %a[%c0, %c0, %c1, %c0] : tensor<1x1x2x1xi8>
  %a1 = arith.extsi %a1n : i8 to i32
  %w0n = tensor.extract %w[%c0, %c0, %c0, %c0] : tensor<1x1x2x1xi8>
  %w0 = arith.extsi %w0n : i8 to i32
  %w1n = tensor.extract %w[%c0, %c0, %c1, %c0] : tensor<1x1x2x1xi8>
  %w1 = arith.extsi %w1n : i8 to i32
  %p0 = arith.muli %a0, %w1 : i32
  %s0 = arith.addi %p0, %bias : i32
  %p1 = arith.muli %a0, %w0 : i32
  %s1 = arith.addi %p1, %bias : i32
  %p2 = arith.muli %a1, %w1 : i32
  %s2 = arith.addi %p2, %bias : i32
  %p3 = arith.muli %a1, %w0 : i32
  %s3 = arith.addi %p3, %bias : i32
  %r = tensor.from_elements %s0, %s1, %s2, %s3 : tensor<1x1x4x1xi32>
  return %r : tensor<1x1x4x1xi32>
}
