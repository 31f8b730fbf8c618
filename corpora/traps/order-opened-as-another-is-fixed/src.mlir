func.func @f(%m: memref<4xf32>, %x: f32, %y: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %p.t = memref.alloca() : memref<f32>
  memref.store %x, %p.t[] : memref<f32>
  linalg.reduce ins(%m : memref<4xf32>) outs(%p.t : memref<f32>) dimensions = [0] (%v: f32, %a: f32) {
    %b = arith.addf %a, %v : f32
    linalg.yield %b : f32
  }
  %p = memref.load %p.t[] : memref<f32>
  %q = scf.for %i = %c0 to %c4 step %c1 iter_args(%a = %y) -> f32 {
    %v = memref.load %m[%i] : memref<4xf32>
    %b = arith.addf %a, %v : f32
    scf.yield %b : f32
  }
  return %p, %q : f32, f32
}
