func.func @f(%a: i64, %b: i64, %p: i1) -> i64 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %x = arith.bitcast %a : i64 to f64
  %y = arith.bitcast %b : i64 to f64
  %l = scf.for %i = %c0 to %c2 step %c1 iter_args(%s = %x) -> f64 {
    %t = arith.select %p, %s, %y : f64
    scf.yield %t : f64
  }
  %r = arith.bitcast %l : f64 to i64
  return %r : i64
}
