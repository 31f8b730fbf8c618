func.func @f(%a: memref<i32>, %x: i32, %s: i32) -> i32 {
  %h = arith.shli %x, %s : i32
  %c = arith.trunci %h : i32 to i1
  %m = arith.select %c, %a, %a : memref<i32>
  %v = memref.load %m[] : memref<i32>
  return %v : i32
}
