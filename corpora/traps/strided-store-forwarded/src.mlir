func.func @f(%m: memref<3x3xi32, affine_map<(i, j)[s, t] -> (i * s + j * t)>>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %c2 = arith.constant 2 : index
  memref.store %x, %m[%c1, %c0] : memref<3x3xi32, affine_map<(i, j)[s, t] -> (i * s + j * t)>>
  memref.store %c0_i32, %m[%c0, %c2] : memref<3x3xi32, affine_map<(i, j)[s, t] -> (i * s + j * t)>>
  %r = memref.load %m[%c1, %c0] : memref<3x3xi32, affine_map<(i, j)[s, t] -> (i * s + j * t)>>
  return %r : i32
}
