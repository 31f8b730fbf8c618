func.func @f(%m: memref<4xi32> {llvm.noalias}, %p: memref<i32> {llvm.noalias}, %s: memref<i32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %v = memref.load %m[%i] : memref<4xi32>
    %a = memref.load %p[] : memref<i32>
    memref.store %v, %s[] : memref<i32>
    %t = arith.addi %a, %v : i32
    memref.store %t, %p[] : memref<i32>
  }
  return
}
