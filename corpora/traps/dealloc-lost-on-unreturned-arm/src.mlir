func.func @f(%c: i1, %x: f32, %y: f32) -> memref<f32> {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  %s = arith.select %c, %a, %b : memref<f32>
  %r = memref.alloc() : memref<f32>
  memref.copy %s, %r : memref<f32> to memref<f32>
  memref.dealloc %a : memref<f32>
  memref.dealloc %b : memref<f32>
  return %r : memref<f32>
}
