func.func @f(%a: memref<4xi32>, %x: i32, %y: i32) -> !gpu.async.token {
  %t0 = gpu.wait async
  %t2 = gpu.memset async [%t0] %a, %y : memref<4xi32>, i32
  return %t2 : !gpu.async.token
}
