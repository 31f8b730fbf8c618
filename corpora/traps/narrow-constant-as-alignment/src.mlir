func.func @f(%n: index, %x: f32) -> memref<2x?xf32> {
  %z = arith.constant 0 : index
  %m = memref.alloc(%n) {alignment = 128} : memref<2x?xf32>
  memref.store %x, %m[%z, %z] : memref<2x?xf32>
  return %m : memref<2x?xf32>
}
