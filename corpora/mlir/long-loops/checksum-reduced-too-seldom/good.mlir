func.func @f(%a: memref<?xi8>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4096 = arith.constant 4096 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %c16_i32 = arith.constant 16 : i32
  %c65521_i32 = arith.constant 65521 : i32
  %n = memref.dim %a, %c0 : memref<?xi8>
  %sums:2 = scf.for %start = %c0 to %n step %c4096 iter_args(%first = %c1_i32, %second = %c0_i32) -> (i32, i32) {
    %full = arith.addi %start, %c4096 : index
    %end = arith.minui %full, %n : index
    %block:2 = scf.for %i = %start to %end step %c1 iter_args(%low = %first, %high = %second) -> (i32, i32) {
      %v = memref.load %a[%i] : memref<?xi8>
      %wide = arith.extui %v : i8 to i32
      %low_sum = arith.addi %low, %wide : i32
      %high_sum = arith.addi %high, %low_sum : i32
      scf.yield %low_sum, %high_sum : i32, i32
    }
    %low_next = arith.remui %block#0, %c65521_i32 : i32
    %high_next = arith.remui %block#1, %c65521_i32 : i32
    scf.yield %low_next, %high_next : i32, i32
  }
  %shifted = arith.shli %sums#1, %c16_i32 : i32
  %checksum = arith.ori %shifted, %sums#0 : i32
  return %checksum : i32
}
