memref.global @g : memref<i32> = dense<0>
func.func private @tick()
func.func @f(%a: memref<i32>) -> i32 {
  func.call @tick() : () -> ()
  %v = memref.load %a[] : memref<i32>
  return %v : i32
}
