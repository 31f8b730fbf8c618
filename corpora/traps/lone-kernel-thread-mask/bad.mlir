module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: memref<?xindex>) kernel {
      %t = gpu.thread_id x
      %c = arith.constant 511 : index
      %v = arith.andi %t, %c : index
      memref.store %v, %a[%t] : memref<?xindex>
      gpu.return
    }
  }
}
