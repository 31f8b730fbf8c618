func.func @f(%t: tensor<?x2xi32>, %p: i32, %k: i8) -> tensor<?x2xi32> {
  %n = arith.index_castui %k : i8 to index
  %r = tensor.pad %t low[0, 0] high[%n, 0] {
    ^bb0(%i: index, %j: index):
    tensor.yield %p : i32
  } : tensor<?x2xi32> to tensor<?x2xi32>
  return %r : tensor<?x2xi32>
}
