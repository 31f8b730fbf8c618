func.func @f(%x: i32, %y: i32) -> i32 {
  %m = memref.alloc() : memref<4x4xi32>
  affine.store %x, %m[0, 1] : memref<4x4xi32>
  affine.store %y, %m[1, 1] : memref<4x4xi32>
  %r = affine.load %m[0, 1] : memref<4x4xi32>
  memref.dealloc %m : memref<4x4xi32>
  return %r : i32
}
