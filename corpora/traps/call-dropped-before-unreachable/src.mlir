func.func private @exit(i32)
func.func @f(%x: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %z = arith.cmpi eq, %x, %c0_i32 : i32
  cf.cond_br %z, ^fail, ^ok
  ^fail:
  call @exit(%c1_i32) : (i32) -> ()
  ub.unreachable
  ^ok:
  return %x : i32
}
