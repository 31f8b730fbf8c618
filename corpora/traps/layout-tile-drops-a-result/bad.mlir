func.func @f(%x: i32, %y: i32) -> i32 {
  %m = memref.alloc() : memref<4x4xi32, affine_map<(i, j) -> (i floordiv 2, j floordiv 2, j mod 2)>>
  affine.store %x, %m[0, 1] : memref<4x4xi32, affine_map<(i, j) -> (i floordiv 2, j floordiv 2, j mod 2)>>
  affine.store %y, %m[1, 1] : memref<4x4xi32, affine_map<(i, j) -> (i floordiv 2, j floordiv 2, j mod 2)>>
  %r = affine.load %m[0, 1] : memref<4x4xi32, affine_map<(i, j) -> (i floordiv 2, j floordiv 2, j mod 2)>>
  memref.dealloc %m : memref<4x4xi32, affine_map<(i, j) -> (i floordiv 2, j floordiv 2, j mod 2)>>
  return %r : i32
}
