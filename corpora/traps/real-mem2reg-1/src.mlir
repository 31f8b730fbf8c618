func.func private @use(i32)
func.func @f(%c: i1, %x: i32) -> i32 {
  %t = memref.alloca() : memref<i32>
  cf.cond_br %c, ^a, ^b
^a:
  memref.store %x, %t[] : memref<i32>
  cf.br ^b
^b:
  %v = memref.load %t[] : memref<i32>
  %z = arith.constant 0 : i32
  %r = arith.select %c, %v, %z : i32
  func.call @use(%r) : (i32) -> ()
  return %r : i32
}
