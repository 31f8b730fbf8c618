func.func @f(%x: tensor<4xi32>, %s: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %a = tensor.extract %x[%i] : tensor<4xi32>
    memref.store %a, %s[%c0] : memref<1xi32>
  }
  return
}
