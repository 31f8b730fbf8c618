func.func private @use(memref<4xi32>)
memref.global "private" @s : memref<i32> = dense<0>
func.func @f(%m: memref<8xi32>, %o: memref<8xi32>) {
  %t = memref.alloc() : memref<8xi32>
  affine.for %i = 0 to 8 { %v = affine.load %m[%i] : memref<8xi32>
    affine.store %v, %t[%i] : memref<8xi32> }
  affine.for %i = 0 to 8 { %v = affine.load %t[%i] : memref<8xi32>
    affine.store %v, %o[%i] : memref<8xi32> }
  memref.dealloc %t : memref<8xi32>
  return
}
