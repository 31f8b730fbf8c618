func.func @f(%a: memref<2xvector<2xi32>> {llvm.noalias}, %b: memref<2xvector<2xi32>, 1> {llvm.noalias}) {
  memref.copy %a, %b : memref<2xvector<2xi32>> to memref<2xvector<2xi32>, 1>
  return
}
