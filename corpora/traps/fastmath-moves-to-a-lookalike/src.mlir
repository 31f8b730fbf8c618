func.func @f(%a: memref<f32>, %b: memref<f32>, %x: f32) -> (f32, f32) {
  %u = memref.load %a[] : memref<f32>
  %v = memref.load %b[] : memref<f32>
  %p = arith.divf %u, %x fastmath<arcp> : f32
  %q = arith.divf %v, %x : f32
  return %p, %q : f32, f32
}
