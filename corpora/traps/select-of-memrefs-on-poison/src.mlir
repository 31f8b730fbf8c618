func.func @f(%a: memref<i32>, %x: i32, %s: i32) -> i32 {
  %v = memref.load %a[] : memref<i32>
  return %v : i32
}
