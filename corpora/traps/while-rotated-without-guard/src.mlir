func.func private @log(i32)
func.func @f(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %r = scf.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi ne, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    func.call @log(%i) : (i32) -> ()
    %j = arith.addi %i, %c1 : i32
    scf.yield %j : i32
  }
  return
}
