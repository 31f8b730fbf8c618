func.func @f(%a: vector<[2]x[2]xi32>) -> (vector<[2]x[2]xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = scf.for %i = %c0 to %c1 step %c1 iter_args(%p = %a) -> (vector<[2]x[2]xi32>) {
    %t = vector.transpose %p, [1, 0] : vector<[2]x[2]xi32> to vector<[2]x[2]xi32>
    scf.yield %t : vector<[2]x[2]xi32>
  }
  return %x : vector<[2]x[2]xi32>
}
