module attributes {gpu.container_module} {
  gpu.module @m {
    memref.global "private" @s : memref<i32, #gpu.address_space<workgroup>>
    gpu.func @put(%x: i32) kernel {
      %s = memref.get_global @s : memref<i32, #gpu.address_space<workgroup>>
      memref.store %x, %s[] : memref<i32, #gpu.address_space<workgroup>>
      gpu.return
    }
    gpu.func @get(%x: i32, %o: memref<i32>) kernel {
      %s = memref.get_global @s : memref<i32, #gpu.address_space<workgroup>>
      memref.store %x, %s[] : memref<i32, #gpu.address_space<workgroup>> // again
      %v = memref.load %s[] : memref<i32, #gpu.address_space<workgroup>>
      memref.store %v, %o[] : memref<i32>
      gpu.return
    }
  }
  func.func @f(%o: memref<i32>, %x: i32) {
    %one = arith.constant 1 : index
    gpu.launch_func @m::@put blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%x : i32)
    gpu.launch_func @m::@get blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%x : i32, %o : memref<i32>)
    return
  }
}
