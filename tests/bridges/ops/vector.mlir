func.func @arrange(%a: vector<2x3xi32>, %b: vector<2x3xi32>, %s: i32) -> (vector<3x2xi32>, vector<6xi32>, vector<3x3xi32>, vector<2x6xi32>, vector<2x2x3xi32>, vector<1x2xi32>, vector<2x3xi32>, vector<3xi32>, vector<3xi32>, vector<2xi32>, vector<4xindex>) {
  %0 = vector.transpose %a, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %1 = vector.shape_cast %a : vector<2x3xi32> to vector<6xi32>
  %2 = vector.shuffle %a, %b [3, 0, 2] : vector<2x3xi32>, vector<2x3xi32>
  %3 = vector.interleave %a, %b : vector<2x3xi32> -> vector<2x6xi32>
  %4 = vector.broadcast %a : vector<2x3xi32> to vector<2x2x3xi32>
  %5 = vector.extract_strided_slice %a {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi32> to vector<1x2xi32>
  %6 = vector.insert_strided_slice %5, %b {offsets = [0, 1], strides = [1, 1]} : vector<1x2xi32> into vector<2x3xi32>
  %even, %odd = vector.deinterleave %1 : vector<6xi32> -> vector<3xi32>
  %parts:3 = vector.to_elements %odd : vector<3xi32>
  %7 = vector.from_elements %parts#2, %s : vector<2xi32>
  %8 = vector.step : vector<4xindex>
  return %0, %1, %2, %3, %4, %5, %6, %even, %odd, %7, %8 : vector<3x2xi32>, vector<6xi32>, vector<3x3xi32>, vector<2x6xi32>, vector<2x2x3xi32>, vector<1x2xi32>, vector<2x3xi32>, vector<3xi32>, vector<3xi32>, vector<2xi32>, vector<4xindex>
}

func.func @positions(%a: vector<2x4xi16>, %s: i16, %i: index) -> (i16, vector<4xi16>, vector<2x4xi16>, vector<2x4xi1>, vector<2x4xi1>) {
  %c1 = arith.constant 1 : index
  %0 = vector.extract %a[1, %i] : i16 from vector<2x4xi16>
  %1 = vector.extract %a[1] : vector<4xi16> from vector<2x4xi16>
  %2 = vector.insert %s, %a[0, %i] : i16 into vector<2x4xi16>
  %3 = vector.create_mask %c1, %i : vector<2x4xi1>
  %4 = vector.constant_mask [2, 3] : vector<2x4xi1>
  return %0, %1, %2, %3, %4 : i16, vector<4xi16>, vector<2x4xi16>, vector<2x4xi1>, vector<2x4xi1>
}

func.func @bits(%a: vector<4xi16>, %f: vector<2xf32>) -> (vector<2xi32>, vector<8xi8>, vector<2xf32>) {
  %0 = vector.bitcast %a : vector<4xi16> to vector<2xi32>
  %1 = vector.bitcast %a : vector<4xi16> to vector<8xi8>
  %2 = vector.fma %f, %f, %f : vector<2xf32>
  return %0, %1, %2 : vector<2xi32>, vector<8xi8>, vector<2xf32>
}

func.func @reduce(%a: vector<4xi8>, %m: vector<4xi1>, %s: i8, %f: vector<4xf32>, %g: f32) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, f32, f32, f32) {
  %0 = vector.reduction <add>, %a, %s : vector<4xi8> into i8
  %1 = vector.reduction <mul>, %a : vector<4xi8> into i8
  %2 = vector.reduction <minsi>, %a : vector<4xi8> into i8
  %3 = vector.reduction <maxsi>, %a : vector<4xi8> into i8
  %4 = vector.reduction <minui>, %a : vector<4xi8> into i8
  %5 = vector.reduction <maxui>, %a : vector<4xi8> into i8
  %6 = vector.reduction <and>, %a : vector<4xi8> into i8
  %7 = vector.reduction <or>, %a : vector<4xi8> into i8
  %8 = vector.reduction <xor>, %a : vector<4xi8> into i8
  %9 = vector.mask %m { vector.reduction <add>, %a, %s : vector<4xi8> into i8 } : vector<4xi1> -> i8
  %10 = vector.reduction <add>, %f, %g : vector<4xf32> into f32
  %11 = vector.reduction <maximumf>, %f : vector<4xf32> into f32
  %12 = vector.reduction <minimumf>, %f : vector<4xf32> into f32
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, f32, f32, f32
}

func.func @contract(%a: vector<2x3xi32>, %b: vector<3x2xi32>, %c: vector<2x2xi32>, %u: vector<2xi32>) -> (vector<2x2xi32>, vector<2x2xi32>, vector<2xi32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (j, i)>], iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x3xi32>, vector<3x2xi32> into vector<2x2xi32>
  %1 = vector.outerproduct %u, %u, %c {kind = #vector.kind<maxsi>} : vector<2xi32>, vector<2xi32>
  %2 = vector.multi_reduction <add>, %b, %u [0] : vector<3x2xi32> to vector<2xi32>
  return %0, %1, %2 : vector<2x2xi32>, vector<2x2xi32>, vector<2xi32>
}

func.func @accesses(%m: memref<8xi32>, %i: index, %on: vector<4xi1>, %v: vector<4xi32>) -> (vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %at = arith.constant dense<[3, 0, 2, 1]> : vector<4xi32>
  %0 = vector.load %m[%i] : memref<8xi32>, vector<4xi32>
  %1 = vector.maskedload %m[%i], %on, %v : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %2 = vector.expandload %m[%i], %on, %v : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %3 = vector.gather %m[%i][%at], %on, %v : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.store %3, %m[%c0] : memref<8xi32>, vector<4xi32>
  vector.maskedstore %m[%i], %on, %v : memref<8xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %m[%c0], %on, %0 : memref<8xi32>, vector<4xi1>, vector<4xi32>
  vector.scatter %m[%i][%at], %on, %1 : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  return %0, %1, %2, %3 : vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>
}

func.func @transfers(%m: memref<4x5xi32>, %i: index, %pad: i32, %on: vector<2x3xi1>, %few: vector<3xi1>) -> (vector<2x3xi32>, vector<3x2xi32>, vector<2x3xi32>, vector<3xi32>) {
  %0 = vector.transfer_read %m[%i, %i], %pad, %on : memref<4x5xi32>, vector<2x3xi32>
  %1 = vector.transfer_read %m[%i, %i], %pad, %on {permutation_map = affine_map<(y, x) -> (x, y)>} : memref<4x5xi32>, vector<3x2xi32>
  %2 = vector.transfer_read %m[%i, %i], %pad {permutation_map = affine_map<(y, x) -> (0, x)>, in_bounds = [true, false]} : memref<4x5xi32>, vector<2x3xi32>
  %3 = vector.mask %few { vector.transfer_read %m[%i, %i], %pad : memref<4x5xi32>, vector<3xi32> } : vector<3xi1> -> vector<3xi32>
  vector.transfer_write %2, %m[%i, %i], %on : vector<2x3xi32>, memref<4x5xi32>
  return %0, %1, %2, %3 : vector<2x3xi32>, vector<3x2xi32>, vector<2x3xi32>, vector<3xi32>
}

func.func @memref_of_vectors(%v: vector<2x4xi32>) -> vector<4xi32> {
  %c1 = arith.constant 1 : index
  %cell = memref.alloca() : memref<vector<2x4xi32>>
  memref.store %v, %cell[] : memref<vector<2x4xi32>>
  %rows = vector.type_cast %cell : memref<vector<2x4xi32>> to memref<2xvector<4xi32>>
  %0 = memref.load %rows[%c1] : memref<2xvector<4xi32>>
  return %0 : vector<4xi32>
}
