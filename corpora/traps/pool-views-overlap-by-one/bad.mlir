func.func @f(%n: index, %x: i32, %y: i32) -> i32 {
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c3 = arith.constant 3 : index
  %size = arith.maxsi %n, %c64 : index
  %bytes = arith.minsi %size, %c128 : index
  %p = memref.alloc(%bytes) : memref<?xi8>
  %a = memref.view %p[%c0][] : memref<?xi8> to memref<4xi32>
  %b = memref.view %p[%c12][] : memref<?xi8> to memref<4xi32>
  memref.store %x, %a[%c3] : memref<4xi32>
  memref.store %y, %b[%c0] : memref<4xi32>
  %r = memref.load %a[%c3] : memref<4xi32>
  memref.dealloc %p : memref<?xi8>
  return %r : i32
}
