func.func private @g()
func.func @f(%a: memref<4xi32>, %ix: memref<1xindex>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %j = memref.load %ix[%c0] : memref<1xindex>
  func.call @g() : () -> ()
  %x = memref.load %a[%j] : memref<4xi32>
  return %x : i32
}
