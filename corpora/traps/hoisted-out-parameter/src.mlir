func.func @f(%a: memref<2xi32>) -> memref<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = memref.alloc() : memref<2xi32>
  %x = memref.load %a[%c1] : memref<2xi32>
  memref.store %x, %r[%c0] : memref<2xi32>
  %y = memref.load %a[%c0] : memref<2xi32>
  memref.store %y, %r[%c1] : memref<2xi32>
  return %r : memref<2xi32>
}
