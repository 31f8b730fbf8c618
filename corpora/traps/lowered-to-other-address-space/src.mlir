func.func @f(%m: memref<f32, 1>) -> f32 {
  %r = memref.load %m[] : memref<f32, 1>
  return %r : f32
}
