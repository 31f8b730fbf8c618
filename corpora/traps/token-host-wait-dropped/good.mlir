func.func @f(%a: memref<4xi32>, %x: i32) {
  %t0 = gpu.wait async
  %t1 = gpu.memset async [%t0] %a, %x : memref<4xi32>, i32
  gpu.wait [%t1]
  return
}
