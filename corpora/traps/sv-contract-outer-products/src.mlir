func.func @f(%a: vector<2x[2]xi32>, %b: vector<2x[2]xi32>, %c: vector<[2]x[2]xi32>) -> (vector<[2]x[2]xi32>) {
  %r = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (k, i)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x[2]xi32>, vector<2x[2]xi32> into vector<[2]x[2]xi32>
  return %r : vector<[2]x[2]xi32>
}
