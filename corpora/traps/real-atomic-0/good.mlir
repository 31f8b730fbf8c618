module {
  func.func @f(%arg0: memref<f32>, %arg1: f32) {
    %0 = memref.atomic_rmw maximumf %arg1, %arg0[] : (f32, memref<f32>) -> f32
    return
  }
}
