func.func @f(%t: tensor<?x2xi32>, %p: i32, %k: i8) -> tensor<?x2xi32> {
  %n = arith.index_castui %k : i8 to index
  %e = tensor.splat %p[%n] : tensor<?x2xi32>
  %r = tensor.concat dim(0) %e, %t : (tensor<?x2xi32>, tensor<?x2xi32>) -> tensor<?x2xi32>
  return %r : tensor<?x2xi32>
}
