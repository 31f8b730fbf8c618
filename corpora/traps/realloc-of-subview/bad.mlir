func.func @f(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<8xi32>
  memref.store %x, %m[%c0] : memref<8xi32>
  %h = memref.subview %m[0] [4] [1] : memref<8xi32> to memref<4xi32>
  %b = memref.realloc %h : memref<4xi32> to memref<16xi32>
  %r = memref.load %b[%c0] : memref<16xi32>
  memref.dealloc %b : memref<16xi32>
  return %r : i32
}
