func.func @f(%x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() {alignment = 256} : memref<4xi32>
  memref.store %x, %m[%c1] : memref<4xi32>
  %r = memref.load %m[%c1] : memref<4xi32>
  memref.dealloc %m : memref<4xi32>
  return %r : i32
}
