func.func @f(%x: memref<4xi32> {llvm.noalias}, %y: memref<4xi32> {llvm.noalias}, %s: memref<i32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %a = memref.load %x[%i] : memref<4xi32>
    %o = memref.atomic_rmw addi %a, %s[] : (i32, memref<i32>) -> i32
    memref.store %a, %y[%i] : memref<4xi32>
  }
  return
}
