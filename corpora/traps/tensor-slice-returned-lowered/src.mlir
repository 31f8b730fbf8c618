func.func @f(%a:tensor<8xi32>)->tensor<2xi32>{%s=tensor.extract_slice %a[3][2][2]:tensor<8xi32> to tensor<2xi32>
return %s:tensor<2xi32>}