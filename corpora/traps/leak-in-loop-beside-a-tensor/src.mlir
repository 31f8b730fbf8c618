func.func @f(%n: index, %x: f32, %o: memref<f32>, %q: tensor<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.extract %q[] : tensor<f32>
  memref.store %e, %o[] : memref<f32>
  scf.for %i = %c0 to %n step %c1 {
    %t = memref.alloc() : memref<4xf32>
    memref.store %x, %t[%c0] : memref<4xf32>
    %v = memref.load %t[%c0] : memref<4xf32>
    memref.store %v, %o[] : memref<f32>
    memref.dealloc %t : memref<4xf32>
  }
  return
}
