func.func @f(%a: memref<?x?xi32, strided<[?, ?], offset: ?>>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %m = memref.dim %a, %c1 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %b, %o, %s:2, %t:2 = memref.extract_strided_metadata %a : memref<?x?xi32, strided<[?, ?], offset: ?>> -> memref<i32>, index, index, index, index, index
  %v = memref.reinterpret_cast %b to offset: [%o], sizes: [%n, %m], strides: [%t#0, %c1] : memref<i32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %m step %c1 {
      memref.store %x, %v[%i, %j] : memref<?x?xi32, strided<[?, ?], offset: ?>>
    }
  }
  return
}
