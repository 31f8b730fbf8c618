module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: memref<64xi32>) workgroup(%s: memref<64xi32, #gpu.address_space<workgroup>>) kernel
        attributes {known_block_size = array<i32: 64, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
      %c63 = arith.constant 63 : index
      %t = gpu.thread_id x
      %v = memref.load %a[%t] : memref<64xi32>
      memref.store %v, %s[%t] : memref<64xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %u = arith.xori %c63, %t : index
      %w = memref.load %s[%u] : memref<64xi32, #gpu.address_space<workgroup>>
      memref.store %w, %a[%t] : memref<64xi32>
      gpu.return
    }
  }
}
