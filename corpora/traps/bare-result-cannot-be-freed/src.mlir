func.func @f(%v:i32)->memref<i32>{%a=memref.alloc(){alignment=64}:memref<i32>
memref.store %v,%a[]:memref<i32>
return %a:memref<i32>}