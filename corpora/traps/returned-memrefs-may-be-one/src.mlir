func.func private @get() -> memref<4xi32>
func.func @f(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %a = func.call @get() : () -> memref<4xi32>
  %b = func.call @get() : () -> memref<4xi32>
  memref.store %x, %a[%c0] : memref<4xi32>
  memref.store %y, %b[%c0] : memref<4xi32>
  %v = memref.load %a[%c0] : memref<4xi32>
  return %v : i32
}
