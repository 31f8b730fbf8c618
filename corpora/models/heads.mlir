// Splits a projection into heads, and joins them again beside the input.
!op = !transform.any_op
func.func @f(%x: tensor<128x768xf32>, %w: tensor<768x768xf32>) -> (tensor<12x128x64xf32>, tensor<128x1536xf32>) {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<128x768xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<128x768xf32>) -> tensor<128x768xf32>
  %q = linalg.matmul ins(%x, %w : tensor<128x768xf32>, tensor<768x768xf32>) outs(%init : tensor<128x768xf32>) -> tensor<128x768xf32>
  %split = tensor.expand_shape %q [[0], [1, 2]] output_shape [128, 12, 64] : tensor<128x768xf32> into tensor<128x12x64xf32>
  %e1 = tensor.empty() : tensor<12x128x64xf32>
  %heads = linalg.transpose ins(%split : tensor<128x12x64xf32>) outs(%e1 : tensor<12x128x64xf32>) permutation = [1, 0, 2]
  %e2 = tensor.empty() : tensor<12x128x64xf32>
  %squared = linalg.mul ins(%heads, %heads : tensor<12x128x64xf32>, tensor<12x128x64xf32>) outs(%e2 : tensor<12x128x64xf32>) -> tensor<12x128x64xf32>
  %e3 = tensor.empty() : tensor<128x12x64xf32>
  %back = linalg.transpose ins(%squared : tensor<12x128x64xf32>) outs(%e3 : tensor<128x12x64xf32>) permutation = [1, 0, 2]
  %joined = tensor.collapse_shape %back [[0], [1, 2]] : tensor<128x12x64xf32> into tensor<128x768xf32>
  %both = tensor.concat dim(1) %joined, %x : (tensor<128x768xf32>, tensor<128x768xf32>) -> tensor<128x1536xf32>
  return %heads, %both : tensor<12x128x64xf32>, tensor<128x1536xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %product = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %packed = transform.structured.pack %product packed_sizes = [8, 16, 32] : (!op) -> !op
    %packs = transform.structured.match ops{["linalg.pack"]} in %root : (!op) -> !transform.op<"linalg.pack">
    %p:3 = transform.structured.lower_pack %packs : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root : (!op) -> !transform.op<"linalg.unpack">
    %u:4 = transform.structured.lower_unpack %unpacks : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
