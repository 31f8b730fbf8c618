module @a {
  memref.global @g : memref<i32> = dense<1>
  func.func @get() -> i32 {
    %g = memref.get_global @g : memref<i32>
    %r = memref.load %g[] : memref<i32>
    return %r : i32
  }
}
module @b {
  memref.global @g : memref<i32> = dense<2>
  func.func @get() -> i32 {
    %g = memref.get_global @g : memref<i32>
    %r = memref.load %g[] : memref<i32>
    return %r : i32
  }
}
