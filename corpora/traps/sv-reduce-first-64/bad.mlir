func.func @f(%a: vector<[4]xi32>, %z: i32) -> (i32) {
  %n = arith.constant 64 : index
  %m = vector.create_mask %n : vector<[4]xi1>
  %r = vector.mask %m { vector.reduction <xor>, %a, %z : vector<[4]xi32> into i32 } : vector<[4]xi1> -> i32
  return %r : i32
}
