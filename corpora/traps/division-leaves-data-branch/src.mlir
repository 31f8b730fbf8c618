func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : memref<?xi32>
    %t = arith.cmpi ne, %x, %z : i32
    scf.if %t {
      %q = arith.divui %x, %x : i32
      memref.store %q, %b[%i] : memref<?xi32>
    }
  }
  return
}
