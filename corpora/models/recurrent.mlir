// A recurrent cell over time, which stops changing after a given step.
#id = affine_map<(i, j) -> (i, j)>
!op = !transform.any_op
func.func @f(%x: tensor<100x32x256xf32>, %w: tensor<256x256xf32>, %start: tensor<32x256xf32>, %last: index) -> tensor<32x256xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 100 : index
  %h = scf.for %t = %c0 to %steps step %c1 iter_args(%state = %start) -> tensor<32x256xf32> {
    %runs = arith.cmpi slt, %t, %last : index
    %next = scf.if %runs -> tensor<32x256xf32> {
      %input = tensor.extract_slice %x[%t, 0, 0] [1, 32, 256] [1, 1, 1] : tensor<100x32x256xf32> to tensor<32x256xf32>
      %empty = tensor.empty() : tensor<32x256xf32>
      %sum = linalg.copy ins(%input : tensor<32x256xf32>) outs(%empty : tensor<32x256xf32>) -> tensor<32x256xf32>
      %mixed = linalg.matmul ins(%state, %w : tensor<32x256xf32>, tensor<256x256xf32>) outs(%sum : tensor<32x256xf32>) -> tensor<32x256xf32>
      %new = linalg.tanh ins(%mixed : tensor<32x256xf32>) outs(%state : tensor<32x256xf32>) -> tensor<32x256xf32>
      scf.yield %new : tensor<32x256xf32>
    } else {
      scf.yield %state : tensor<32x256xf32>
    }
    scf.yield %next : tensor<32x256xf32>
  }
  return %h : tensor<32x256xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %product = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %tile, %loops:2 = transform.structured.tile_using_for %product tile_sizes [0, 48, 64] : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
