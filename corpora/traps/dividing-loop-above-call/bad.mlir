func.func private @g()
func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %d = memref.load %a[%i] : memref<?xi32>
    %k = arith.constant 100 : i32
    %q = arith.divui %k, %d : i32
    memref.store %q, %a[%i] : memref<?xi32>
  }
  func.call @g() : () -> ()
  return
}
