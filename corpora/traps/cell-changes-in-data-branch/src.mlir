func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  %p = memref.alloca() : memref<index>
  memref.store %c0, %p[] : memref<index>
  %x = memref.load %a[%c0] : memref<?xi32>
  %t = arith.cmpi ne, %x, %z : i32
  scf.if %t {
    memref.store %c1, %p[] : memref<index>
  }
  %j = memref.load %p[] : memref<index>
  %y = memref.load %a[%j] : memref<?xi32>
  memref.store %y, %b[%c0] : memref<?xi32>
  return
}
