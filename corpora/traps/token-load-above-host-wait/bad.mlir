func.func @f(%t: !gpu.async.token, %a: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %v = memref.load %a[%c0] : memref<4xi32>
  gpu.wait [%t]
  return %v : i32
}
