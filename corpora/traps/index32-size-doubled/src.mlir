module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @f(%a: memref<?xi8>) -> index {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %n = memref.dim %a, %c0 : memref<?xi8>
    return %n : index
  }
}
