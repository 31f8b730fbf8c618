func.func @f(%m: memref<4x8xindex>) {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c8, %sz = %c1) {
    %i = gpu.block_id x
    memref.store %i, %m[%bx, %ty] : memref<4x8xindex>
    gpu.terminator
  }
  return
}
