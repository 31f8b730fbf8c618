memref.global @g : memref<i32> = dense<0>
func.func private @tick()
func.func @f(%a: memref<i32> {llvm.noalias}) -> i32 {
  func.call @tick() : () -> ()
  %v = memref.load %a[] : memref<i32>
  return %v : i32
}
