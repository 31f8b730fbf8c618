func.func @f(%x: i8) -> i8 {
  %cm256_i32 = arith.constant -256 : i32
  %m = memref.alloca() : memref<i32>
  %old = memref.load %m[] : memref<i32>
  %kept = arith.andi %old, %cm256_i32 : i32
  %w = arith.extui %x : i8 to i32
  %new = arith.ori %kept, %w : i32
  %r = arith.trunci %new : i32 to i8
  return %r : i8
}
