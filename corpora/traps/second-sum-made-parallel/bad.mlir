func.func @f(%m: memref<4xf32>, %x: f32, %y: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %p = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%x) -> f32 {
    %v = memref.load %m[%i] : memref<4xf32>
    scf.reduce(%v : f32) {
    ^bb0(%a: f32, %w: f32):
      %b = arith.addf %a, %w : f32
      scf.reduce.return %b : f32
    }
  }
  %q = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%y) -> f32 {
    %v = memref.load %m[%i] : memref<4xf32>
    scf.reduce(%v : f32) {
    ^bb0(%a: f32, %w: f32):
      %b = arith.addf %a, %w : f32
      scf.reduce.return %b : f32
    }
  }
  return %p, %q : f32, f32
}
