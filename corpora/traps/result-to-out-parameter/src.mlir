func.func @f(%x: i32) -> memref<4xi32> {
  %r = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%r : memref<4xi32>)
  return %r : memref<4xi32>
}
