func.func @f(%out: memref<3xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %h = memref.alloca() : memref<memref<index>>
  scf.for %i = %c0 to %c3 step %c1 {
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      %m = memref.alloc() : memref<index>
      memref.store %c7, %m[] : memref<index>
      memref.store %m, %h[] : memref<memref<index>>
    }
    %p = memref.load %h[] : memref<memref<index>>
    %v = memref.load %p[] : memref<index>
    memref.store %c7, %out[%i] : memref<3xindex>
  }
  return
}
