func.func @f(%m: memref<i1>) {
  %t = arith.constant false
  memref.store %t, %m[] : memref<i1>
  return
}
