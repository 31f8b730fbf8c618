func.func private @w(memref<i32>)
func.func @f(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %u = memref.load %a[] : memref<i32>
  func.call @w(%b) : (memref<i32>) -> ()
  %v = memref.load %a[] : memref<i32>
  %d = arith.subi %u, %u : i32
  return %d : i32
}
