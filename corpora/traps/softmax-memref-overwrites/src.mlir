func.func @f(%a: memref<2x2xf32> {llvm.noalias}, %o: memref<2x2xf32> {llvm.noalias}) {
  linalg.softmax dimension(1) ins(%a : memref<2x2xf32>) outs(%o : memref<2x2xf32>)
  return
}
