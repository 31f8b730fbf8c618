func.func @f(%a: memref<?xf32>, %b: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant 0.0 : f32
  memref.store %k, %a[%c0] : memref<?xf32>
  return
}
