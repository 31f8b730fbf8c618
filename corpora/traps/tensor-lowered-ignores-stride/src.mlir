func.func @f(%a:tensor<8xi32>,%i:index)->i32{%s=tensor.extract %a[%i]:tensor<8xi32>
return %s:i32}