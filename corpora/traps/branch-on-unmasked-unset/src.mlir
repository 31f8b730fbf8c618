func.func private @tick()
func.func @f(%i: index) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %m = memref.alloca() : memref<128xi32>
  %v = memref.load %m[%i] : memref<128xi32>
  %w = arith.ori %v, %c1 : i32
  %c = arith.cmpi ne, %w, %c0 : i32
  scf.if %c {
    func.call @tick() : () -> ()
  }
  return
}
