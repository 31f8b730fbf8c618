// The pass `pixel-regroup` is wrong, and `pixel-fold` is right:
//
//   plumb check blend.mlir --opt build/pixel-opt --lower-with pixel-to-arith --pixel-fold --pixel-regroup
func.func @blend(%a: i8, %b: i8, %c: i8) -> i8 {
  %same = pixel.average %a, %a : i8
  %two = pixel.average %same, %b : i8
  %three = pixel.average %two, %c : i8
  return %three : i8
}
