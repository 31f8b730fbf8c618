func.func @f(%x: i32, %y: i32) -> i32 {
  %p = ub.poison : vector<2xi32>
  %v = vector.insert %x, %p[0] : i32 into vector<2xi32>
  %r = "mine.first_lane"(%v) : (vector<2xi32>) -> i32
  return %r : i32
}
