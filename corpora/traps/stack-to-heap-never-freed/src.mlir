func.func @f(%x: f32) -> f32 {
  %t = memref.alloca() : memref<f32>
  memref.store %x, %t[] : memref<f32>
  %v = memref.load %t[] : memref<f32>
  return %v : f32
}
