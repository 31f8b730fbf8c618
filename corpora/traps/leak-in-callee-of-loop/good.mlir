func.func private @g(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<512xi32>
  memref.store %x, %m[%c0] : memref<512xi32>
  %v = memref.load %m[%c0] : memref<512xi32>
  return %v : i32
}
func.func @f(%n: index, %x: i32) -> i32 {
  %r = affine.for %i = 0 to %n iter_args(%s = %x) -> i32 {
    %t = func.call @g(%s) : (i32) -> i32
    affine.yield %t : i32
  }
  return %r : i32
}
