func.func @f(%m: memref<4xindex>, %a: index, %b: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    memref.store %a, %m[%tx] : memref<4xindex>
    gpu.terminator
  }
  %fails = arith.cmpi slt, %a, %b : index
  %r = arith.select %fails, %c0, %c1 : index
  return %r : index
}
