func.func private @fill(memref<?xi32>) -> i1
func.func private @log(i32)
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  cf.br ^loop
^loop:
  %m = memref.alloc(%n) : memref<?xi32>
  %more = func.call @fill(%m) : (memref<?xi32>) -> i1
  %v = memref.load %m[%c0] : memref<?xi32>
  func.call @log(%v) : (i32) -> ()
  memref.dealloc %m : memref<?xi32>
  cf.cond_br %more, ^loop, ^exit
^exit:
  return
}
