func.func @f(%s: memref<4x4xi32, strided<[1, 4]>>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %r = vector.transfer_read %s[%c0, %c0], %c0_i32 {in_bounds = [true]} : memref<4x4xi32, strided<[1, 4]>>, vector<4xi32>
  return %r : vector<4xi32>
}
