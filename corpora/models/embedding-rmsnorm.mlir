// Looks tokens up in a table, and normalises each row by its root mean square.
#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!op = !transform.any_op
func.func @f(%tokens: tensor<256xi32>, %table: tensor<32000x512xf32>) -> tensor<256x512xf32> {
  %zero = arith.constant 0.0 : f32
  %count = arith.constant 512.0 : f32
  %empty = tensor.empty() : tensor<256x512xf32>
  %x = linalg.generic {indexing_maps = [#row, #id], iterator_types = ["parallel", "parallel"]}
      ins(%tokens : tensor<256xi32>) outs(%empty : tensor<256x512xf32>) {
  ^bb0(%token: i32, %unused: f32):
    %i = arith.index_cast %token : i32 to index
    %j = linalg.index 1 : index
    %v = tensor.extract %table[%i, %j] : tensor<32000x512xf32>
    linalg.yield %v : f32
  } -> tensor<256x512xf32>
  %rows = tensor.empty() : tensor<256xf32>
  %init = linalg.fill ins(%zero : f32) outs(%rows : tensor<256xf32>) -> tensor<256xf32>
  %squares = linalg.reduce ins(%x : tensor<256x512xf32>) outs(%init : tensor<256xf32>) dimensions = [1]
    (%v: f32, %acc: f32) {
      %square = arith.mulf %v, %v : f32
      %r = arith.addf %acc, %square : f32
      linalg.yield %r : f32
    }
  %y = linalg.generic {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x, %squares : tensor<256x512xf32>, tensor<256xf32>) outs(%empty : tensor<256x512xf32>) {
  ^bb0(%v: f32, %s: f32, %unused: f32):
    %mean = arith.divf %s, %count : f32
    %scale = math.rsqrt %mean : f32
    %r = arith.mulf %v, %scale : f32
    linalg.yield %r : f32
  } -> tensor<256x512xf32>
  return %y : tensor<256x512xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %all = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %tile, %loops:2 = transform.structured.tile_using_for %all tile_sizes [10, 100] : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
