!grid = tensor<2x3xi32>
!bytes = tensor<2x3xi8>

func.func @integers(%a: !bytes, %row: tensor<1x3xi8>) -> (!grid, !grid, !grid, !grid, !bytes, !bytes) {
  %x = tosa.cast %a : (!bytes) -> !grid
  %y = tosa.cast %row : (tensor<1x3xi8>) -> tensor<1x3xi32>
  %gap = tosa.sub %x, %y : (!grid, tensor<1x3xi32>) -> !grid
  %shift = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %product = tosa.mul %x, %y, %shift : (!grid, tensor<1x3xi32>, tensor<1xi8>) -> !grid
  %by = tosa.clamp %y {min_val = 0 : i32, max_val = 5 : i32} : (tensor<1x3xi32>) -> tensor<1x3xi32>
  %halved = tosa.arithmetic_right_shift %x, %by {round = true} : (!grid, tensor<1x3xi32>) -> !grid
  %more = tosa.greater %x, %y : (!grid, tensor<1x3xi32>) -> tensor<2x3xi1>
  %chosen = tosa.select %more, %gap, %y : (tensor<2x3xi1>, !grid, tensor<1x3xi32>) -> !grid
  %negated = tosa.negate %a, %shift, %shift : (!bytes, tensor<1xi8>, tensor<1xi8>) -> !bytes
  %scale = "tosa.const"() <{values = dense<1234567890> : tensor<1xi32>}> : () -> tensor<1xi32>
  %far = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
  %scaled = tosa.rescale %a, %scale, %far, %shift, %shift
      {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (!bytes, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> !bytes
  return %gap, %product, %halved, %chosen, %negated, %scaled : !grid, !grid, !grid, !grid, !bytes, !bytes
}

func.func @moves(%a: !grid, %fill: tensor<1xi32>) -> (tensor<3x2xi32>, tensor<4x3xi32>, tensor<3x3xi32>, tensor<2xi32>) {
  %turned = tosa.transpose %a {perms = array<i32: 1, 0>} : (!grid) -> tensor<3x2xi32>
  %back = tosa.reverse %a {axis = 1 : i32} : (!grid) -> !grid
  %both = tosa.concat %a, %back {axis = 0 : i32} : (!grid, !grid) -> tensor<4x3xi32>
  %padding = tosa.const_shape {values = dense<[0, 0, 1, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %wide = tosa.pad %turned, %padding, %fill : (tensor<3x2xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<3x3xi32>
  %places = tosa.argmax %a {axis = 1 : i32} : (!grid) -> tensor<2xi32>
  return %turned, %both, %wide, %places : tensor<3x2xi32>, tensor<4x3xi32>, tensor<3x3xi32>, tensor<2xi32>
}

func.func @windows(%x: tensor<1x5x4x2xi8>, %w: tensor<3x2x2x2xi8>, %d: tensor<2x2x2x2xi8>, %b: tensor<1xi8>)
    -> (tensor<1x3x3x3xi32>, tensor<1x4x3x4xi32>, tensor<1x3x2x2xi8>) {
  %zero = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %bias = tosa.cast %b : (tensor<1xi8>) -> tensor<1xi32>
  %conv = tosa.conv2d %x, %w, %bias, %zero, %zero
      {acc_type = i32, pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 2, 1>, dilation = array<i64: 1, 2>}
      : (tensor<1x5x4x2xi8>, tensor<3x2x2x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x3xi32>
  %each = tosa.depthwise_conv2d %x, %d, %bias, %zero, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (tensor<1x5x4x2xi8>, tensor<2x2x2x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x3x4xi32>
  %top = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 1, 0, 0>}
      : (tensor<1x5x4x2xi8>) -> tensor<1x3x2x2xi8>
  return %conv, %each, %top : tensor<1x3x3x3xi32>, tensor<1x4x3x4xi32>, tensor<1x3x2x2xi8>
}

func.func @floats(%a: tensor<1x2x3xf32>, %b: tensor<1x3x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x1xf32>, tensor<1x2x3xi8>) {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %product = tosa.matmul %a, %b, %zero, %zero : (tensor<1x2x3xf32>, tensor<1x3x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  %sum = tosa.reduce_sum %a {axis = 2 : i32} : (tensor<1x2x3xf32>) -> tensor<1x2x1xf32>
  %whole = tosa.cast %a : (tensor<1x2x3xf32>) -> tensor<1x2x3xi8>
  return %product, %sum, %whole : tensor<1x2x2xf32>, tensor<1x2x1xf32>, tensor<1x2x3xi8>
}

// With a negative offset, MLIR 22 rounds an integer place the wrong way.
func.func @resampled(%a: tensor<1x2x3x1xi8>) -> (tensor<1x4x5x1xi8>, tensor<1x4x5x1xi32>) {
  %scale = tosa.const_shape {values = dense<[4, 2, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[3, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %a, %scale, %offset, %border {mode = NEAREST_NEIGHBOR} : (tensor<1x2x3x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x5x1xi8>
  %1 = tosa.resize %a, %scale, %offset, %border {mode = BILINEAR} : (tensor<1x2x3x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x5x1xi32>
  return %0, %1 : tensor<1x4x5x1xi8>, tensor<1x4x5x1xi32>
}

func.func @quantized(%a: tensor<1x3x3x1xi8>, %w: tensor<2x2x3x1xi8>, %x: tensor<4xi16>, %entries: tensor<513xi8>) -> (tensor<1x3x3x1xi8>, tensor<1x7x6x2xi32>, tensor<4xi32>) {
  %zero = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %other = "tosa.const"() <{values = dense<-2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %bias = "tosa.const"() <{values = dense<[5, -7]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = tosa.avg_pool2d %a, %zero, %other {acc_type = i32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 1>, stride = array<i64: 1, 1>} : (tensor<1x3x3x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x1xi8>
  %1 = tosa.transpose_conv2d %a, %w, %bias, %zero, %other {acc_type = i32, out_pad = array<i64: 1, 0, 0, -1>, stride = array<i64: 2, 2>} : (tensor<1x3x3x1xi8>, tensor<2x2x3x1xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x7x6x2xi32>
  %table = tosa.cast %entries : (tensor<513xi8>) -> tensor<513xi16>
  %2 = tosa.table %x, %table : (tensor<4xi16>, tensor<513xi16>) -> tensor<4xi32>
  return %0, %1, %2 : tensor<1x3x3x1xi8>, tensor<1x7x6x2xi32>, tensor<4xi32>
}

func.func @control(%a: tensor<1x3x2xi8>, %b: tensor<1x2x2xi8>, %c: tensor<i1>, %n: tensor<i8>) -> (tensor<1x3x2xi8>, i32) {
  %indices = "tosa.const"() <{values = dense<[[2, 0]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %0 = tosa.scatter %a, %indices, %b : (tensor<1x3x2xi8>, tensor<1x2xi32>, tensor<1x2x2xi8>) -> tensor<1x3x2xi8>
  %1 = "tosa.cond_if"(%c, %0, %a) ({
  ^bb0(%x: tensor<1x3x2xi8>, %y: tensor<1x3x2xi8>):
    tosa.yield %x : tensor<1x3x2xi8>
  }, {
  ^bb0(%x: tensor<1x3x2xi8>, %y: tensor<1x3x2xi8>):
    %z = tosa.bitwise_xor %x, %y : (tensor<1x3x2xi8>, tensor<1x3x2xi8>) -> tensor<1x3x2xi8>
    tosa.yield %z : tensor<1x3x2xi8>
  }) : (tensor<i1>, tensor<1x3x2xi8>, tensor<1x3x2xi8>) -> tensor<1x3x2xi8>
  %end = tosa.cast %n : (tensor<i8>) -> tensor<i32>
  %one = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %2 = "tosa.while_loop"(%one) ({
  ^bb0(%i: tensor<i32>):
    %more = tosa.greater %end, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%i: tensor<i32>):
    %twice = tosa.add %i, %i : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %twice : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  %3 = tensor.extract %2[] : tensor<i32>
  return %1, %3 : tensor<1x3x2xi8>, i32
}
