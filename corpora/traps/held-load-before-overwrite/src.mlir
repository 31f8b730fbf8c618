func.func @f(%a: memref<4xi32>, %b: memref<4xi32>, %c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %h = memref.alloca() : memref<memref<4xi32>>
  memref.store %a, %h[] : memref<memref<4xi32>>
  %p = memref.load %h[] : memref<memref<4xi32>>
  scf.if %c {
    memref.store %b, %h[] : memref<memref<4xi32>>
  }
  %q = memref.load %h[] : memref<memref<4xi32>>
  %v = memref.load %p[%c0] : memref<4xi32>
  return %v : i32
}
