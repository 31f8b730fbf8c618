module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @f(%a: memref<?xi8>) -> index {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %n = memref.dim %a, %c0 : memref<?xi8>
    %d = arith.muli %n, %c2 : index
    %h = arith.divui %d, %c2 : index
    return %h : index
  }
}
