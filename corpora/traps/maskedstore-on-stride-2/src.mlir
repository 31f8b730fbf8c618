func.func @f(%m: memref<8xi32>, %k: vector<4xi1>, %v: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %s = memref.subview %m[0] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2]>>
  vector.transfer_write %v, %s[%c0], %k {in_bounds = [true]} : vector<4xi32>, memref<4xi32, strided<[2]>>
  return
}
