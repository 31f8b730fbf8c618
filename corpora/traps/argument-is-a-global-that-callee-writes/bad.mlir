memref.global @g : memref<i32> = dense<0>
func.func private @tick()
func.func @f(%a: memref<i32>) -> i32 {
  %u = memref.load %a[] : memref<i32>
  func.call @tick() : () -> ()
  %v = memref.load %a[] : memref<i32>
  %d = arith.subi %u, %u : i32
  return %d : i32
}
