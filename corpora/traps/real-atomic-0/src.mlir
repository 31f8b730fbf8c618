func.func @f(%m: memref<f32>, %x: f32) {
  %o = memref.atomic_rmw maximumf %x, %m[] : (f32, memref<f32>) -> f32
  return
}
