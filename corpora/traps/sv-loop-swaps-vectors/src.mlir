func.func @f(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> (vector<[4]xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %x, %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %a, %q = %b) -> (vector<[4]xi32>, vector<[4]xi32>) {
    %w = vector.interleave %q, %p : vector<[4]xi32> -> vector<[8]xi32>
    %e, %o = vector.deinterleave %w : vector<[8]xi32> -> vector<[4]xi32>
    scf.yield %e, %o : vector<[4]xi32>, vector<[4]xi32>
  }
  return %y : vector<[4]xi32>
}
