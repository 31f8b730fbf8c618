func.func private @left() -> memref<4xi32>
func.func private @right() -> memref<4xi32>
func.func @f(%c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = scf.if %c -> i32 {
    %m = func.call @left() : () -> memref<4xi32>
    %v = memref.load %m[%c0] : memref<4xi32>
    scf.yield %v : i32
  } else {
    %m = func.call @right() : () -> memref<4xi32>
    %v = memref.load %m[%c0] : memref<4xi32>
    scf.yield %v : i32
  }
  return %r : i32
}
