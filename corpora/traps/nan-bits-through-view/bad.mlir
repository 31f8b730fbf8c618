func.func @f(%x: f32) -> i1 {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %p = memref.alloca() {alignment = 16} : memref<4xi8>
  %a = memref.view %p[%c0][] : memref<4xi8> to memref<f32>
  %b = memref.view %p[%c0][] : memref<4xi8> to memref<i32>
  memref.store %x, %a[] : memref<f32>
  %w = memref.load %b[] : memref<i32>
  %s = arith.cmpi slt, %w, %c0_i32 : i32
  %o = arith.cmpf ord, %x, %x : f32
  %r = arith.andi %s, %o : i1
  return %r : i1
}
