func.func @f(%t: !gpu.async.token, %a: memref<4xi32> {llvm.noalias}, %b: memref<4xi32> {llvm.noalias}, %c: memref<4xi32> {llvm.noalias}, %x: i32) {
  %t0 = gpu.wait async
  %t1 = gpu.memset async [%t0] %c, %x : memref<4xi32>, i32
  %t2 = gpu.memcpy async [%t1, %t] %b, %a : memref<4xi32>, memref<4xi32>
  gpu.wait [%t2]
  return
}
