func.func @f(%v:i32)->memref<4xi32>{%a=gpu.alloc():memref<4xi32>
linalg.fill ins(%v:i32) outs(%a:memref<4xi32>)
return %a:memref<4xi32>}