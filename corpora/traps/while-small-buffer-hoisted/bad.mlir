func.func private @step(memref<2xi32>) -> i1
func.func @f() {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0 : i32
  %m = memref.alloca() : memref<2xi32>
  memref.store %z, %m[%c0] : memref<2xi32>
  cf.br ^loop
^loop:
  %more = func.call @step(%m) : (memref<2xi32>) -> i1
  cf.cond_br %more, ^loop, ^exit
^exit:
  return
}
