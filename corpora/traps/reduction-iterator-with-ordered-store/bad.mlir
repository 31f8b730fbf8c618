func.func @f(%m: memref<4xi32> {llvm.noalias}, %p: memref<i32> {llvm.noalias}, %s: memref<i32> {llvm.noalias}) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%m : memref<4xi32>) outs(%p : memref<i32>) {
  ^bb0(%v: i32, %a: i32):
    memref.store %v, %s[] : memref<i32>
    %t = arith.addi %a, %v : i32
    linalg.yield %t : i32
  }
  return
}
