func.func @f(%a: vector<[4]xi32>, %z: i32) -> (i32) {
  %o = arith.constant dense<1> : vector<[4]xi32>
  %n = vector.reduction <add>, %o : vector<[4]xi32> into i32
  %k = arith.constant 20 : i32
  %c0 = arith.constant 0 : i32
  %e = arith.cmpi eq, %n, %k : i32
  %y = arith.select %e, %c0, %z : i32
  %r = vector.reduction <add>, %a, %y : vector<[4]xi32> into i32
  return %r : i32
}
