func.func @f(%t: tensor<4xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() {alignment = 64} : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  %a = memref.load %m[%c0] : memref<4xi32>
  %b = tensor.extract %t[%c0] : tensor<4xi32>
  %r = arith.subi %a, %b : i32
  return %r : i32
}
