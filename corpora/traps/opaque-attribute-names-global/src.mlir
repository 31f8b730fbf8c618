memref.global "private" @g : memref<i32> = dense<1>
func.func @f() -> i32 {
  "foo.write"() {to = #foo.ref<@g>} : () -> ()
  %g = memref.get_global @g : memref<i32>
  %c = memref.load %g[] : memref<i32>
  return %c : i32
}
