func.func @f(%c: i1, %x: f32, %y: f32) -> memref<f32> {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  %s = arith.select %c, %a, %b : memref<f32>
  return %s : memref<f32>
}
