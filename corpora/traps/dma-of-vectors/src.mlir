func.func @f(%a: memref<2xvector<2xi32>> {llvm.noalias}, %b: memref<2xvector<2xi32>, 1> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloca() : memref<1xi32>
  memref.dma_start %a[%c0], %b[%c0], %c2, %t[%c0] : memref<2xvector<2xi32>>, memref<2xvector<2xi32>, 1>, memref<1xi32>
  memref.dma_wait %t[%c0], %c2 : memref<1xi32>
  return
}
