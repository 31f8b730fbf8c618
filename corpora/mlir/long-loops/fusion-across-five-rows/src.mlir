func.func @f(%a: memref<?xi32>, %b: memref<?xi32>, %n: index) {
  %c5 = arith.constant 5 : index
  %c360 = arith.constant 360 : index
  %ahead = arith.muli %c5, %c360 : index
  affine.for %i = 0 to %n {
    %v = affine.load %a[%i] : memref<?xi32>
    %twice = arith.addi %v, %v : i32
    affine.store %twice, %a[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %w = affine.load %a[%i + symbol(%ahead)] : memref<?xi32>
    affine.store %w, %b[%i] : memref<?xi32>
  }
  return
}
