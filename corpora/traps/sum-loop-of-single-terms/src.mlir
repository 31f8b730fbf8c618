func.func @f(%v: vector<4xf32>, %z: f32) -> (f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%s = %z) -> f32 {
    %e = vector.extract %v[%i] : f32 from vector<4xf32>
    %b = vector.broadcast %e : f32 to vector<1xf32>
    %n = vector.multi_reduction <add>, %b, %s [0] : vector<1xf32> to f32
    scf.yield %n : f32
  }
  return %r : f32
}
