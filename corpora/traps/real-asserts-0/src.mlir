func.func @f(%m: memref<?xi32>, %i: index, %c: i1, %d: i1) -> i32 {
  cf.assert %c, "a"
  %v = memref.load %m[%i] : memref<?xi32>
  return %v : i32
}
