pir 1
function "out"
input img: u8[2]
output out: u8[2]
body {
  require 1 <= img.extent.0 && 1 <= img.extent.1, "'img' is empty"
  require 1 <= out.extent.0 && 1 <= out.extent.1, "'out' is empty"
  let out.needed.0.min = min(out.min.0, out.min.0 + out.extent.0 - 16)
  let out.needed.0.max = out.min.0 + out.extent.0 - 1
  let out.needed.1.min = min(out.min.1, out.min.1 + out.extent.1 - 32)
  let out.needed.1.max = out.min.1 + out.extent.1 - 1
  require 16 <= out.extent.0 && 32 <= out.extent.1, "output 'out' is too small for the schedule's tails or updates: [{}, {}] x [{}, {}] is needed, and it spans [{}, {}] x [{}, {}]", out.needed.0.min, out.needed.0.max, out.needed.1.min, out.needed.1.max, out.min.0, out.min.0 + out.extent.0 - 1, out.min.1, out.min.1 + out.extent.1 - 1
  let out.x.max = out.min.0 + out.extent.0 - 1
  let out.y.max = out.min.1 + out.extent.1 - 1
  produce out {
    let h17 = out.y.max - 31
    let bx.min.0 = min(out.min.0, out.x.max - 15)
    let bx.extent.0 = out.x.max - min(out.min.0, out.x.max - 15) + 1
    let bx.stride.1: i64 = i64(bx.extent.0)
    let bx.x.o.steady.begin = max(min((img.min.0 - out.min.0) / 16 + 1, (out.x.max - out.min.0) / 16 + 1), 0)
    let bx.x.o.steady.end = max(min((out.x.max - out.min.0 - 15) / 16 + 1, (img.min.0 + img.extent.0 - out.min.0 - 1) / 16), bx.x.o.steady.begin)
    let h0 = out.x.max - 15
    let h5 = img.min.1 + img.extent.1 - 1
    let t1: i32x16 = broadcast(img.min.0 + img.extent.0 - 1, 16)
    let h3 = out.x.max - 15
    let t5: i32x16 = broadcast(img.min.0 + img.extent.0 - 1, 16)
    let h6 = (out.x.max - out.min.0) / 16 + 1
    let out.x.o.steady.end = max((out.x.max - out.min.0 - 15) / 16 + 1, 0)
    let h11 = out.x.max - 15
    let h16 = (out.x.max - out.min.0) / 16 + 1
    for out.yo in [0, (out.y.max - out.min.1) / 32 + 1) parallel {
      let out.y.base = min(out.yo * 32 + out.min.1, h17)
      allocate bx: u16[bx.extent.0, 4] align 64 hint order (0, 1)
      for out.yi in [0, 32) {
        let out.y = out.yi + out.y.base
        let bx.y.min = select(0 < out.yi, out.yi + out.y.base + 1, out.yi + out.y.base - 1)
        let bx.y.max = out.yi + out.y.base + 1
        produce bx {
          for bx.y in [bx.y.min, bx.y.max + 1) {
            let t0: i64x16 = broadcast(i64(max(min(bx.y, h5), img.min.1) - img.min.1) * img.stride.1, 16)
            let h1: i64 = i64(bx.y % 4) * bx.stride.1
            for bx.x.o in [0, bx.x.o.steady.begin) {
              let bx.x.base = min(out.min.0 + bx.x.o * 16, h0)
              bx[ramp(i64(bx.x.base - bx.min.0) + h1, 1, 16)] = (u16x16(img[t0 + i64x16(max(min(ramp(bx.x.base - 1, 1, 16), t1), broadcast(img.min.0, 16)) - broadcast(img.min.0, 16))]) + u16x16(img[t0 + i64x16(max(min(ramp(bx.x.base, 1, 16), t1), broadcast(img.min.0, 16)) - broadcast(img.min.0, 16))]) + u16x16(img[t0 + i64x16(max(min(ramp(bx.x.base + 1, 1, 16), t1), broadcast(img.min.0, 16)) - broadcast(img.min.0, 16))])) / 3
            }
            let t3: i64 = i64(max(min(bx.y, h5), img.min.1) - img.min.1) * img.stride.1
            let h2: i64 = i64(bx.y % 4) * bx.stride.1
            for bx.x.o in [bx.x.o.steady.begin, bx.x.o.steady.end) {
              let bx.x.base = out.min.0 + bx.x.o * 16
              let t2 = bx.x.base - img.min.0
              bx[ramp(i64(bx.x.base - bx.min.0) + h2, 1, 16)] = (u16x16(img[ramp(i64(t2 - 1) + t3, 1, 16)]) + u16x16(img[ramp(t3 + i64(t2), 1, 16)]) + u16x16(img[ramp(t3 + i64(t2 + 1), 1, 16)])) / 3
            }
            let t4: i64x16 = broadcast(i64(max(min(bx.y, h5), img.min.1) - img.min.1) * img.stride.1, 16)
            let h4: i64 = i64(bx.y % 4) * bx.stride.1
            for bx.x.o in [bx.x.o.steady.end, h6) {
              let bx.x.base = min(out.min.0 + bx.x.o * 16, h3)
              bx[ramp(i64(bx.x.base - bx.min.0) + h4, 1, 16)] = (u16x16(img[t4 + i64x16(max(min(ramp(bx.x.base - 1, 1, 16), t5), broadcast(img.min.0, 16)) - broadcast(img.min.0, 16))]) + u16x16(img[t4 + i64x16(max(min(ramp(bx.x.base, 1, 16), t5), broadcast(img.min.0, 16)) - broadcast(img.min.0, 16))]) + u16x16(img[t4 + i64x16(max(min(ramp(bx.x.base + 1, 1, 16), t5), broadcast(img.min.0, 16)) - broadcast(img.min.0, 16))])) / 3
            }
          }
        }
        let h7: i64 = i64(out.y - out.min.1) * out.stride.1
        let h8: i64 = i64((out.y + 3) % 4) * bx.stride.1
        let h9: i64 = i64(out.y % 4) * bx.stride.1
        let h10: i64 = i64((out.y + 1) % 4) * bx.stride.1
        for out.x.o in [0, out.x.o.steady.end) {
          let out.x.base = out.x.o * 16 + out.min.0
          let t6: i64 = i64(out.x.base - bx.min.0)
          out[ramp(i64(out.x.base - out.min.0) + h7, 1, 16)] = u8x16((bx[ramp(h8 + t6, 1, 16)] + bx[ramp(h9 + t6, 1, 16)] + bx[ramp(t6 + h10, 1, 16)]) / 3)
        }
        let h12: i64 = i64(out.y - out.min.1) * out.stride.1
        let h13: i64 = i64((out.y + 3) % 4) * bx.stride.1
        let h14: i64 = i64(out.y % 4) * bx.stride.1
        let h15: i64 = i64((out.y + 1) % 4) * bx.stride.1
        for out.x.o in [out.x.o.steady.end, h16) {
          let out.x.base = min(out.x.o * 16 + out.min.0, h11)
          let t7: i64 = i64(out.x.base - bx.min.0)
          out[ramp(i64(out.x.base - out.min.0) + h12, 1, 16)] = u8x16((bx[ramp(h13 + t7, 1, 16)] + bx[ramp(h14 + t7, 1, 16)] + bx[ramp(t7 + h15, 1, 16)]) / 3)
        }
      }
    }
  }
}
