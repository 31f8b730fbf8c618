func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  affine.for %i = 0 to 1000 {
    %x3 = affine.load %a[%i * 4 + 3] : memref<?xi32>
    affine.store %x3, %a[%i * 4 + 4] : memref<?xi32>
    %x2 = affine.load %a[%i * 4 + 2] : memref<?xi32>
    affine.store %x2, %a[%i * 4 + 3] : memref<?xi32>
    %x1 = affine.load %a[%i * 4 + 1] : memref<?xi32>
    affine.store %x1, %a[%i * 4 + 2] : memref<?xi32>
    %x0 = affine.load %a[%i * 4 + 0] : memref<?xi32>
    affine.store %x0, %a[%i * 4 + 1] : memref<?xi32>
  }
  return
}
