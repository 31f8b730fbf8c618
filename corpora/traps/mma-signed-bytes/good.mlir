func.func @f(%a: memref<2x2xi8> {llvm.noalias}, %c: memref<2x2xi32> {llvm.noalias}) {
  linalg.matmul ins(%a, %a : memref<2x2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  return
}
