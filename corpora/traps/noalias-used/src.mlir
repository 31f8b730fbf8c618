func.func @f(%a: memref<i32> {llvm.noalias}, %b: memref<i32> {llvm.noalias}, %x: i32) -> i32 {
  %c2_i32 = arith.constant 2 : i32
  memref.store %x, %a[] : memref<i32>
  memref.store %c2_i32, %b[] : memref<i32>
  %r = memref.load %a[] : memref<i32>
  return %r : i32
}
