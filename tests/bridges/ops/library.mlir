// These are compared within a library's accuracy, so their operands are small and finite.

func.func @complex(%w: i8, %x: i8, %y: i8, %z: i8) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, f32, f32) {
  %a = func.call @small(%w, %x) : (i8, i8) -> complex<f32>
  %b = func.call @small(%y, %z) : (i8, i8) -> complex<f32>
  %0 = complex.div %a, %b : complex<f32>
  %1 = complex.exp %a : complex<f32>
  %2 = complex.expm1 %a : complex<f32>
  %3 = complex.log %a : complex<f32>
  %4 = complex.log1p %a : complex<f32>
  %5 = complex.sqrt %a : complex<f32>
  %6 = complex.rsqrt %a : complex<f32>
  %7 = complex.sign %a : complex<f32>
  %8 = complex.sin %a : complex<f32>
  %9 = complex.cos %a : complex<f32>
  %10 = complex.tan %a : complex<f32>
  %11 = complex.tanh %a : complex<f32>
  %12 = complex.pow %a, %b : complex<f32>
  %13 = complex.abs %a : complex<f32>
  %14 = complex.angle %a : complex<f32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14 : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, f32, f32
}

func.func private @small(%x: i8, %y: i8) -> complex<f32> {
  %scale = arith.constant 0.013 : f32
  %shift = arith.constant 0.3 : f32
  %0 = arith.sitofp %x : i8 to f32
  %1 = arith.sitofp %y : i8 to f32
  %re = math.fma %0, %scale, %shift : f32
  %im = math.fma %1, %scale, %shift : f32
  %z = complex.create %re, %im : complex<f32>
  return %z : complex<f32>
}

func.func @softmax(%a: tensor<2x3xi4>) -> tensor<2x3xf32> {
  %x = arith.sitofp %a : tensor<2x3xi4> to tensor<2x3xf32>
  %r = linalg.softmax dimension(1) ins(%x : tensor<2x3xf32>) outs(%x : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

func.func @winograd_f_2_3(%taps: tensor<1x3x3x2xi4>, %image: tensor<1x6x4x1xi4>) -> (tensor<4x4x2x1xf64>, tensor<4x4x2x1x1x1xf64>, tensor<1x4x2x1xf64>) {
  %f = arith.sitofp %taps : tensor<1x3x3x2xi4> to tensor<1x3x3x2xf64>
  %x = arith.sitofp %image : tensor<1x6x4x1xi4> to tensor<1x6x4x1xf64>
  %e0 = tensor.empty() : tensor<4x4x2x1xf64>
  %e1 = tensor.empty() : tensor<4x4x2x1x1x1xf64>
  %ones = arith.constant dense<1.0> : tensor<1x4x2x1xf64>
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<1x3x3x2xf64>) outs(%e0 : tensor<4x4x2x1xf64>) -> tensor<4x4x2x1xf64>
  %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%x : tensor<1x6x4x1xf64>) outs(%e1 : tensor<4x4x2x1x1x1xf64>) -> tensor<4x4x2x1x1x1xf64>
  %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%1 : tensor<4x4x2x1x1x1xf64>) outs(%ones : tensor<1x4x2x1xf64>) -> tensor<1x4x2x1xf64>
  return %0, %1, %2 : tensor<4x4x2x1xf64>, tensor<4x4x2x1x1x1xf64>, tensor<1x4x2x1xf64>
}

func.func @winograd_f_4_3(%taps: tensor<1x3x3x1xi4>, %image: tensor<1x6x6x1xi4>) -> (tensor<6x6x1x1xf64>, tensor<6x6x1x1x1x1xf64>, tensor<1x4x4x1xf64>) {
  %f = arith.sitofp %taps : tensor<1x3x3x1xi4> to tensor<1x3x3x1xf64>
  %x = arith.sitofp %image : tensor<1x6x6x1xi4> to tensor<1x6x6x1xf64>
  %e0 = tensor.empty() : tensor<6x6x1x1xf64>
  %e1 = tensor.empty() : tensor<6x6x1x1x1x1xf64>
  %ones = arith.constant dense<1.0> : tensor<1x4x4x1xf64>
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<1x3x3x1xf64>) outs(%e0 : tensor<6x6x1x1xf64>) -> tensor<6x6x1x1xf64>
  %1 = linalg.winograd_input_transform fmr(F_4_3) ins(%x : tensor<1x6x6x1xf64>) outs(%e1 : tensor<6x6x1x1x1x1xf64>) -> tensor<6x6x1x1x1x1xf64>
  %2 = linalg.winograd_output_transform fmr(F_4_3) ins(%1 : tensor<6x6x1x1x1x1xf64>) outs(%ones : tensor<1x4x4x1xf64>) -> tensor<1x4x4x1xf64>
  return %0, %1, %2 : tensor<6x6x1x1xf64>, tensor<6x6x1x1x1x1xf64>, tensor<1x4x4x1xf64>
}

func.func @winograd_f_2_5(%taps: tensor<1x5x1x1xi4>, %image: tensor<1x6x1x1xi4>) -> (tensor<6x1x1x1xf64>, tensor<6x1x1x1x1x1xf64>, tensor<1x2x1x1xf64>) {
  %f = arith.sitofp %taps : tensor<1x5x1x1xi4> to tensor<1x5x1x1xf64>
  %x = arith.sitofp %image : tensor<1x6x1x1xi4> to tensor<1x6x1x1xf64>
  %e0 = tensor.empty() : tensor<6x1x1x1xf64>
  %e1 = tensor.empty() : tensor<6x1x1x1x1x1xf64>
  %ones = arith.constant dense<1.0> : tensor<1x2x1x1xf64>
  %0 = linalg.winograd_filter_transform fmr(F_2_5) ins(%f : tensor<1x5x1x1xf64>) outs(%e0 : tensor<6x1x1x1xf64>) -> tensor<6x1x1x1xf64>
  %1 = linalg.winograd_input_transform fmr(F_2_5) ins(%x : tensor<1x6x1x1xf64>) outs(%e1 : tensor<6x1x1x1x1x1xf64>) -> tensor<6x1x1x1x1x1xf64>
  %2 = linalg.winograd_output_transform fmr(F_2_5) ins(%1 : tensor<6x1x1x1x1x1xf64>) outs(%ones : tensor<1x2x1x1xf64>) -> tensor<1x2x1x1xf64>
  return %0, %1, %2 : tensor<6x1x1x1xf64>, tensor<6x1x1x1x1x1xf64>, tensor<1x2x1x1xf64>
}

func.func @resize(%a: tensor<1x2x3x1xi4>) -> tensor<1x4x5x1xf32> {
  %x = arith.uitofp %a : tensor<1x2x3x1xi4> to tensor<1x2x3x1xf32>
  %scale = tosa.const_shape {values = dense<[4, 2, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %x, %scale, %offset, %border {mode = BILINEAR} : (tensor<1x2x3x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x5x1xf32>
  return %r : tensor<1x4x5x1xf32>
}
