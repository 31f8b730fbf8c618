// XFAIL: *
// RUN: mlir-opt %s --canonicalize
func.func @ok(%x: i32) -> i32 {
  %c = arith.constant 1 : i32
  %a = arith.muli %x, %c : i32
  return %a : i32
}
func.func @bug(%a: complex<f32>, %b: complex<f32>) -> complex<f32> {
  %s = complex.sub %a, %b : complex<f32>
  %r = complex.add %s, %b : complex<f32>
  return %r : complex<f32>
}
