func.func private @use(memref<4xi32>)
func.func @f(%x: i32, %y: i32) {
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%a : memref<4xi32>)
  func.call @use(%a) : (memref<4xi32>) -> ()
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%y : i32) outs(%b : memref<4xi32>)
  func.call @use(%b) : (memref<4xi32>) -> ()
  return
}
