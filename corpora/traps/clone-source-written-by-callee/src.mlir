func.func private @set(%s: memref<2xi32, strided<[1], offset: 1>>, %x: i32) {
  %c0 = arith.constant 0 : index
  memref.store %x, %s[%c0] : memref<2xi32, strided<[1], offset: 1>>
  return
}
func.func @f(%m: memref<4xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %s = memref.subview %m[1] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 1>>
  %k = memref.alloc() : memref<4xi32>
  memref.copy %m, %k : memref<4xi32> to memref<4xi32>
  call @set(%s, %x) : (memref<2xi32, strided<[1], offset: 1>>, i32) -> ()
  %r = memref.load %k[%c1] : memref<4xi32>
  memref.dealloc %k : memref<4xi32>
  return %r : i32
}
