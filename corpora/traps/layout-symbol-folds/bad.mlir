func.func @f(%x: i32, %y: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %m = memref.alloca()[%c2] : memref<4xi32, affine_map<(i)[s] -> (i mod s)>>
  memref.store %x, %m[%c0] : memref<4xi32, affine_map<(i)[s] -> (i mod s)>>
  memref.store %y, %m[%c2] : memref<4xi32, affine_map<(i)[s] -> (i mod s)>>
  %r = memref.load %m[%c0] : memref<4xi32, affine_map<(i)[s] -> (i mod s)>>
  return %r : i32
}
