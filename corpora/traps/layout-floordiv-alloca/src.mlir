func.func @f(%x: i32, %y: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloca() : memref<4xi32>
  memref.store %x, %m[%c2] : memref<4xi32>
  memref.store %y, %m[%c3] : memref<4xi32>
  %r = memref.load %m[%c2] : memref<4xi32>
  return %r : i32
}
