func.func @f(%x: i32) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant 9 : i8
  %m = memref.alloc() : memref<4xi8>
  %v = memref.view %m[%c0][] : memref<4xi8> to memref<1xi32>
  memref.store %x, %v[%c0] : memref<1xi32>
  memref.store %k, %m[%c0] : memref<4xi8>
  %r = memref.load %m[%c1] : memref<4xi8>
  return %r : i8
}
