func.func @f(%a: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %v = affine.load %a[%i] : memref<?xi32>
    %twice = arith.addi %v, %v : i32
    affine.store %twice, %a[%i] : memref<?xi32>
  }
  return
}
