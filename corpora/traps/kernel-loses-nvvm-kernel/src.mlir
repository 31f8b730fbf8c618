module attributes {gpu.container_module} {
  gpu.module @m {
    llvm.func @k(%o: !llvm.ptr) attributes {gpu.kernel, nvvm.kernel} {
      %t = nvvm.read.ptx.sreg.tid.x : i32
      %z = llvm.mlir.constant(0 : i32) : i32
      %c = llvm.icmp "eq" %t, %z : i32
      %q = llvm.getelementptr %o[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      llvm.store %t, %q : i32, !llvm.ptr
      llvm.return
    }
  }
  func.func @f(%o: memref<4xi32>) {
    %one = arith.constant 1 : index
    %n = arith.constant 4 : index
    gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%n, %one, %one) args(%o : memref<4xi32>)
    return
  }
}
