module {
  memref.global constant @g : memref<2xi32> = dense<[1, 2]>
  func.func private @use(memref<2xi32>)
  func.func @f(%arg0: index) -> i32 {
    %0 = memref.get_global @g : memref<2xi32>
    call @use(%0) : (memref<2xi32>) -> ()
    %1 = memref.load %0[%arg0] : memref<2xi32>
    return %1 : i32
  }
}
