func.func private @g()
func.func @f(%a: memref<4xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = memref.load %a[%c0] : memref<4xi32>
  %q = arith.divui %x, %d : i32
  func.call @g() : () -> ()
  return %q : i32
}
