func.func private @get() -> memref<4xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %false = arith.constant false
  %m = func.call @get() : () -> memref<4xi32>
  %v = memref.load %m[%c0] : memref<4xi32>
  return %v : i32
}
