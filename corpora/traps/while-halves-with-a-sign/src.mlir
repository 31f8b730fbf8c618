func.func @f(%x: i32, %m: memref<8xi8, strided<[1], offset: ?>>) -> i8 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %none = arith.constant 0 : i8
  %step = arith.constant 1 : i8
  %rest, %count = scf.while (%a = %x, %n = %none) : (i32, i8) -> (i32, i8) {
    %goes = arith.cmpi ne, %a, %zero : i32
    scf.condition(%goes) %a, %n : i32, i8
  } do {
  ^body(%b: i32, %k: i8):
    %half = arith.shrui %b, %one : i32
    %more = arith.addi %k, %step : i8
    scf.yield %half, %more : i32, i8
  }
  return %count : i8
}
