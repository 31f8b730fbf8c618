func.func private @get() -> memref<4xi32>
func.func @f(%a: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %m = func.call @get() : () -> memref<4xi32>
  %v = memref.load %m[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  return %v : i32
}
