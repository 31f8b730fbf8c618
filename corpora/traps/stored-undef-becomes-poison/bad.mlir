func.func private @tick()
func.func @f(%i: index) -> i32 {
  %z = arith.constant 0 : i32
  %m = memref.alloca() : memref<128xi32>
  %u = ub.poison : i32
  memref.store %u, %m[%i] : memref<128xi32>
  func.call @tick() : () -> ()
  %v = memref.load %m[%i] : memref<128xi32>
  %r = arith.andi %v, %z : i32
  return %r : i32
}
