func.func @f(%m: memref<4xi32> {llvm.noalias}, %p: memref<i32> {llvm.noalias}, %q: memref<i32> {llvm.noalias}) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%m : memref<4xi32>) outs(%p, %q : memref<i32>, memref<i32>) {
  ^bb0(%v: i32, %a: i32, %b: i32):
    %s = arith.addi %a, %v : i32
    %t = arith.xori %b, %v : i32
    linalg.yield %t, %s : i32, i32
  }
  return
}
