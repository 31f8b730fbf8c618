func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %p: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant 1.25 : f32
  %y = arith.addf %p, %k : f32
  %n = memref.dim %a, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : memref<?xf32>
    memref.store %x, %b[%i] : memref<?xf32>
    memref.store %y, %a[%i] : memref<?xf32>
  }
  return
}
