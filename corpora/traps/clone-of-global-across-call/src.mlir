memref.global @g : memref<i32> = dense<0>
func.func private @tick()
func.func @f() -> i32 {
  %a = memref.get_global @g : memref<i32>
  %t = memref.alloc() : memref<i32>
  memref.copy %a, %t : memref<i32> to memref<i32>
  func.call @tick() : () -> ()
  %v = memref.load %t[] : memref<i32>
  memref.dealloc %t : memref<i32>
  return %v : i32
}
