func.func @f(%m: memref<4xi32>) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c1_i32 = arith.constant 1 : i32
  %h = memref.alloca() : memref<2xi32>
  linalg.fill ins(%c0_i32 : i32) outs(%h : memref<2xi32>)
  scf.for %i = %c0 to %c4 step %c1 {
    %v = memref.load %m[%i] : memref<4xi32>
    %b = arith.andi %v, %c1_i32 : i32
    %at = arith.index_cast %b : i32 to index
    %k = memref.load %h[%at] : memref<2xi32>
    %s = arith.addi %k, %c1_i32 : i32
    memref.store %s, %h[%at] : memref<2xi32>
  }
  %r = memref.load %h[%c0] : memref<2xi32>
  return %r : i32
}
