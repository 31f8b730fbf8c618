module attributes {llvm.data_layout = "E-m:e-i64:64-n32:64"} {
  func.func @f(%a: i32) -> i8 {
    %c0 = arith.constant 0 : index
    %p = memref.alloca() {alignment = 16} : memref<4xi8>
    %w = memref.view %p[%c0][] : memref<4xi8> to memref<1xi32>
    memref.store %a, %w[%c0] : memref<1xi32>
    %r = memref.load %p[%c0] : memref<4xi8>
    return %r : i8
  }
}
