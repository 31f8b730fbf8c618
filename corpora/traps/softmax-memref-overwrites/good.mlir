func.func @f(%a: memref<2x2xf32> {llvm.noalias}, %o: memref<2x2xf32> {llvm.noalias}) {
  memref.copy %a, %o : memref<2x2xf32> to memref<2x2xf32>
  linalg.softmax dimension(1) ins(%o : memref<2x2xf32>) outs(%o : memref<2x2xf32>)
  return
}
