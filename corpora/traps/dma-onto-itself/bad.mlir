func.func @f(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloca() : memref<1xi32>
  memref.dma_start %a[%c0], %a[%c0], %c4, %t[%c0] : memref<4xi32>, memref<4xi32>, memref<1xi32>
  memref.dma_wait %t[%c0], %c4 : memref<1xi32>
  return
}
