func.func @f(%t: !gpu.async.token, %a: memref<4xi32> {llvm.noalias}, %b: memref<4xi32> {llvm.noalias}, %c: memref<4xi32> {llvm.noalias}, %x: i32) {
  %t0 = gpu.wait async
  %t1 = gpu.memcpy async [%t0] %b, %a : memref<4xi32>, memref<4xi32>
  %t2 = gpu.memset async [%t1, %t] %c, %x : memref<4xi32>, i32
  gpu.wait [%t2]
  return
}
