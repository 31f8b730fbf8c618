module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: memref<?xindex>) kernel {
      %t = gpu.thread_id x
      memref.store %t, %a[%t] : memref<?xindex>
      gpu.return
    }
  }
}
