func.func private @first(i32)
func.func private @second(i32)
func.func @f(%x: i32, %d: i32) -> i32 {
  call @first(%d) : (i32) -> ()
  call @second(%d) : (i32) -> ()
  %q = arith.ceildivsi %x, %d : i32
  return %q : i32
}
