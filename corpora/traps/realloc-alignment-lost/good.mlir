func.func @f(%x: i32) -> memref<8xi32> {
  %a = memref.alloc() : memref<4xi32>
  %m = memref.realloc %a {alignment = 256} : memref<4xi32> to memref<8xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<8xi32>)
  return %m : memref<8xi32>
}
