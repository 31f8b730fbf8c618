func.func @f(%x: i1) -> i1 {
  %c3 = arith.constant 3 : index
  %m = memref.alloca() {alignment = 16} : memref<8xi1>
  linalg.fill ins(%x : i1) outs(%m : memref<8xi1>)
  %r = memref.load %m[%c3] : memref<8xi1>
  return %r : i1
}
