func.func @f(%arg0: f64, %arg1: i16) -> (i16, index) {
  %c-100.0_f64 = arith.constant -100.0 : f64
  %c0 = arith.constant 0 : index
  %c0_i16 = arith.constant 0 : i16
  %c1 = arith.constant 1 : index
  %c127.0_f64 = arith.constant 127.0 : f64
  %c5000 = arith.constant 5000 : index
  %s0_above = arith.cmpf oge, %arg0, %c-100.0_f64 : f64
  %s0_below = arith.cmpf olt, %arg0, %c127.0_f64 : f64
  %s0_fits = arith.andi %s0_above, %s0_below : i1
  %s0_whole = arith.fptosi %arg0 : f64 to i16
  %s0_r = arith.select %s0_fits, %s0_whole, %c0_i16 : i16
  %s1_high = arith.index_cast %arg1 : i16 to index
  %s1_r = scf.for %s1_i = %c0 to %s1_high step %c5000 iter_args(%s1_trips = %c0) -> index {
    %s1_more = arith.addi %s1_trips, %c1 : index
    scf.yield %s1_more : index
  }
  return %s0_r, %s1_r : i16, index
}
