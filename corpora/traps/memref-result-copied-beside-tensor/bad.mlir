func.func @f(%a: memref<2xi32>, %x: i32) -> (memref<2xi32>, memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<2xi32>
  linalg.fill ins(%x : i32) outs(%t : memref<2xi32>)
  %c = memref.alloc() : memref<2xi32>
  memref.copy %a, %c : memref<2xi32> to memref<2xi32>
  return %c, %t : memref<2xi32>, memref<2xi32>
}
