func.func private @log(i32) -> i1
func.func @f(%x: i8, %n: index, %i: index) {
  %high = arith.constant -256 : i32
  %low = arith.constant 255 : i32
  %m = memref.alloca(%n) : memref<?xi32>
  %u = ub.poison : i32
  memref.store %u, %m[%i] : memref<?xi32>
  cf.br ^loop
^loop:
  %w = memref.load %m[%i] : memref<?xi32>
  %h = arith.andi %w, %high : i32
  %b = arith.extui %x : i8 to i32
  %s = arith.ori %h, %b : i32
  %r = arith.andi %s, %low : i32
  %more = func.call @log(%r) : (i32) -> i1
  cf.cond_br %more, ^loop, ^exit
^exit:
  return
}
