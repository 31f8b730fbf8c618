func.func @f(%m: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %r = memref.load %m[%c0] : memref<4xi32>
  return %r : i32
}
