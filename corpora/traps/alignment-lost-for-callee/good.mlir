func.func private @dma(memref<8xi32>)
func.func @f(%x: i32) {
  %m = memref.alloca() {alignment = 128} : memref<8xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<8xi32>)
  call @dma(%m) : (memref<8xi32>) -> ()
  return
}
