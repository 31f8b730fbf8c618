memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func @f() -> i1 {
  %g = memref.get_global @g : memref<2xi32>
  %h = memref.get_global @g : memref<2xi32>
  %p = memref.extract_aligned_pointer_as_index %g : memref<2xi32> -> index
  %q = memref.extract_aligned_pointer_as_index %h : memref<2xi32> -> index
  %e = arith.cmpi eq, %p, %q : index
  return %e : i1
}
