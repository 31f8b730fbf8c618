func.func @f(%t: tensor<4xi32>, %m: memref<4xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = tensor.extract %t[%c0] : tensor<4xi32>
  memref.store %x, %m[%c0] : memref<4xi32>
  return %y : i32
}
