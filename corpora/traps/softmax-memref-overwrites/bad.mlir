func.func @f(%a: memref<2x2xf32> {llvm.noalias}, %o: memref<2x2xf32> {llvm.noalias}) {
  linalg.softmax dimension(1) ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>)
  memref.copy %a, %o : memref<2x2xf32> to memref<2x2xf32>
  return
}
