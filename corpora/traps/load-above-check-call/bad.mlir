func.func private @check_index(index)
memref.global "private" constant @t : memref<4xi32> = dense<[3, 1, 4, 1]>
func.func @f(%i: index) -> i32 {
  %m = memref.get_global @t : memref<4xi32>
  %r = memref.load %m[%i] : memref<4xi32>
  call @check_index(%i) : (index) -> ()
  return %r : i32
}
