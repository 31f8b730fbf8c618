#map = affine_map<(d0) -> (d0)>
module {
  func.func @rs8(%arg0: tensor<2xi32>) -> tensor<2xi32> {
    %0 = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
    %1 = "tosa.const"() <{values = dense<14> : tensor<1xi8>}> : () -> tensor<1xi8>
    %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %c16384_i32 = arith.constant 16384 : i32
    %c14_i8 = arith.constant 14 : i8
    %4 = tensor.empty() : tensor<2xi32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi32>) outs(%4 : tensor<2xi32>) {
    ^bb0(%in: i32, %out: i32):
      %c0_i32 = arith.constant 0 : i32
      %c0_i32_0 = arith.constant 0 : i32
      %6 = arith.subi %in, %c0_i32 : i32
      %7 = tosa.apply_scale %6, %c16384_i32, %c14_i8 {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
      %8 = arith.addi %7, %c0_i32_0 : i32
      %c-2147483648_i32 = arith.constant -2147483648 : i32
      %c2147483647_i32 = arith.constant 2147483647 : i32
      %9 = arith.maxsi %c-2147483648_i32, %8 : i32
      %10 = arith.minsi %c2147483647_i32, %9 : i32
      linalg.yield %10 : i32
    } -> tensor<2xi32>
    return %5 : tensor<2xi32>
  }
}

