module {
  memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
  func.func private @use(memref<2xi32>, memref<2xi32>)
  func.func @f() {
    %0 = memref.get_global @g : memref<2xi32>
    call @use(%0, %0) : (memref<2xi32>, memref<2xi32>) -> ()
    return
  }
}
