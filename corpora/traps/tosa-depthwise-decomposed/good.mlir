module {
  func.func @dw1q(%arg0: tensor<1x1x1x1xi8>, %arg1: tensor<1x1x1x1xi8>, %arg2: tensor<1xi32>) -> tensor<1x1x1x1xi32> {
    %0 = tosa.const_shape  {values = dense<1> : tensor<4xindex>} : () -> !tosa.shape<4>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %2 = "tosa.const"() <{values = dense<-1> : tensor<1x1x1x1xi32>}> : () -> tensor<1x1x1x1xi32>
    %3 = "tosa.const"() <{values = dense<3> : tensor<1x1x1x1x1xi32>}> : () -> tensor<1x1x1x1x1xi32>
    %4 = tosa.const_shape  {values = dense<1> : tensor<5xindex>} : () -> !tosa.shape<5>
    %5 = tosa.reshape %arg0, %4 : (tensor<1x1x1x1xi8>, !tosa.shape<5>) -> tensor<1x1x1x1x1xi8>
    %6 = tosa.cast %5 : (tensor<1x1x1x1x1xi8>) -> tensor<1x1x1x1x1xi32>
    %7 = tosa.cast %arg1 : (tensor<1x1x1x1xi8>) -> tensor<1x1x1x1xi32>
    %8 = tosa.sub %6, %3 : (tensor<1x1x1x1x1xi32>, tensor<1x1x1x1x1xi32>) -> tensor<1x1x1x1x1xi32>
    %9 = tosa.sub %7, %2 : (tensor<1x1x1x1xi32>, tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xi32>
    %10 = tosa.reshape %9, %4 : (tensor<1x1x1x1xi32>, !tosa.shape<5>) -> tensor<1x1x1x1x1xi32>
    %11 = tosa.mul %8, %10, %1 : (tensor<1x1x1x1x1xi32>, tensor<1x1x1x1x1xi32>, tensor<1xi8>) -> tensor<1x1x1x1x1xi32>
    %12 = tosa.reshape %11, %0 : (tensor<1x1x1x1x1xi32>, !tosa.shape<4>) -> tensor<1x1x1x1xi32>
    %13 = tosa.reshape %arg2, %0 : (tensor<1xi32>, !tosa.shape<4>) -> tensor<1x1x1x1xi32>
    %14 = tosa.add %12, %13 : (tensor<1x1x1x1xi32>, tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xi32>
    return %14 : tensor<1x1x1x1xi32>
  }
}

