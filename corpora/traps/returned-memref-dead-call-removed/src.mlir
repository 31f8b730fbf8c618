func.func private @get() -> memref<4xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %false = arith.constant false
  scf.if %false {
    %d = func.call @get() : () -> memref<4xi32>
  }
  %m = func.call @get() : () -> memref<4xi32>
  %v = memref.load %m[%c0] : memref<4xi32>
  return %v : i32
}
