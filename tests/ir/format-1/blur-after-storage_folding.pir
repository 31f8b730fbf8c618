pir 1
function "out"
input img: u8[2]
output out: u8[2]
func bx: u16 (x, y) piecewise {
  (x, y) = (u16(img(max(min(x - 1, img.min.0 + img.extent.0 - 1), img.min.0), max(min(y, img.min.1 + img.extent.1 - 1), img.min.1))) + u16(img(max(min(x, img.min.0 + img.extent.0 - 1), img.min.0), max(min(y, img.min.1 + img.extent.1 - 1), img.min.1))) + u16(img(max(min(x + 1, img.min.0 + img.extent.0 - 1), img.min.0), max(min(y, img.min.1 + img.extent.1 - 1), img.min.1)))) / 3
  split x -> x, x.i by 16 ShiftInwards
}
func out: u8 (x, y) {
  (x, y) = u8((bx(x, y - 1) + bx(x, y) + bx(x, y + 1)) / 3)
  split y -> yo, yi by 32 ShiftInwards
  split x -> x, x.i by 16 ShiftInwards
}
body {
  require 1 <= img.extent.0 && 1 <= img.extent.1, "'img' is empty"
  require 1 <= out.extent.0 && 1 <= out.extent.1, "'out' is empty"
  let out.needed.0.min = min(out.min.0, out.min.0 + out.extent.0 - 16)
  let out.needed.0.max = out.min.0 + out.extent.0 - 1
  let out.needed.1.min = min(out.min.1, out.min.1 + out.extent.1 - 32)
  let out.needed.1.max = out.min.1 + out.extent.1 - 1
  require 16 <= out.extent.0 && 32 <= out.extent.1, "output 'out' is too small for the schedule's tails or updates: [{}, {}] x [{}, {}] is needed, and it spans [{}, {}] x [{}, {}]", out.needed.0.min, out.needed.0.max, out.needed.1.min, out.needed.1.max, out.min.0, out.min.0 + out.extent.0 - 1, out.min.1, out.min.1 + out.extent.1 - 1
  let out.x.min = out.min.0
  let out.x.max = out.min.0 + out.extent.0 - 1
  let out.y.min = out.min.1
  let out.y.max = out.min.1 + out.extent.1 - 1
  produce out hint point (out.at.x, out.at.y) computes ([out.x.min, out.x.max], [out.y.min, out.y.max]) {
    for out.yo in [0, (out.y.max - out.y.min) / 32 + 1) parallel hint reaches (out.at.y - out.y.min) / 32 {
      let out.y.base = min(out.yo * 32 + out.y.min, out.y.max - 31)
      realize bx: u16 ([min(out.x.min, out.x.max - 15), out.x.max], fold 4)
      for out.yi in [0, 32) hint reaches out.at.y - min((out.at.y - out.y.min) / 32 * 32 + out.y.min, out.y.max - 31) {
        let out.y = out.yi + out.y.base
        let bx.x.min = out.x.min
        let bx.x.max = out.x.max
        let bx.y.min = select(0 < out.yi, out.yi + out.y.base + 1, out.yi + out.y.base - 1)
        let bx.y.max = out.yi + out.y.base + 1
        produce bx hint point (bx.at.x, bx.at.y) computes ([bx.x.min, bx.x.max], [bx.y.min, bx.y.max]) holds ([bx.x.min, bx.x.max], [out.yi + out.y.base - 1, bx.y.max]) {
          for bx.y in [bx.y.min, bx.y.max + 1) hint reaches bx.at.y {
            for bx.x.o in [0, (bx.x.max - bx.x.min) / 16 + 1) hint reaches (bx.at.x - bx.x.min) / 16 {
              let bx.x.base = min(bx.x.o * 16 + bx.x.min, bx.x.max - 15)
              for bx.x.i in [0, 16) vectorized hint reaches bx.at.x - min((bx.at.x - bx.x.min) / 16 * 16 + bx.x.min, bx.x.max - 15) {
                let bx.x = bx.x.i + bx.x.base
                bx(bx.x, bx.y) = (u16(img(max(min(bx.x - 1, img.min.0 + img.extent.0 - 1), img.min.0), max(min(bx.y, img.min.1 + img.extent.1 - 1), img.min.1))) + u16(img(max(min(bx.x, img.min.0 + img.extent.0 - 1), img.min.0), max(min(bx.y, img.min.1 + img.extent.1 - 1), img.min.1))) + u16(img(max(min(bx.x + 1, img.min.0 + img.extent.0 - 1), img.min.0), max(min(bx.y, img.min.1 + img.extent.1 - 1), img.min.1)))) / 3
              }
            }
          }
        }
        for out.x.o in [0, (out.x.max - out.x.min) / 16 + 1) hint reaches (out.at.x - out.x.min) / 16 {
          let out.x.base = min(out.x.o * 16 + out.x.min, out.x.max - 15)
          for out.x.i in [0, 16) vectorized hint reaches out.at.x - min((out.at.x - out.x.min) / 16 * 16 + out.x.min, out.x.max - 15) {
            let out.x = out.x.i + out.x.base
            out(out.x, out.y) = u8((bx(out.x, out.y - 1) + bx(out.x, out.y) + bx(out.x, out.y + 1)) / 3)
          }
        }
      }
    }
  }
}
