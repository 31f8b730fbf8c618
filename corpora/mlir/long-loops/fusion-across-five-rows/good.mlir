func.func @f(%a: memref<?xi32>, %b: memref<?xi32>, %n: index) {
  %c5 = arith.constant 5 : index
  %c360 = arith.constant 360 : index
  %ahead = arith.muli %c5, %c360 : index
  affine.for %i = 0 to %n {
    %v = affine.load %a[symbol(%n) - 1 - %i] : memref<?xi32>
    %twice = arith.addi %v, %v : i32
    affine.store %twice, %a[symbol(%n) - 1 - %i] : memref<?xi32>
    %w = affine.load %a[symbol(%n) - 1 - %i + symbol(%ahead)] : memref<?xi32>
    affine.store %w, %b[symbol(%n) - 1 - %i] : memref<?xi32>
  }
  return
}
