#map = affine_map<()[s0] -> (s0 + 1)>
module {
  func.func @f(%arg0: memref<?x?xi32>, %arg1: index, %arg2: index, %arg3: i32) -> vector<2x2xi32> {
    %c0 = arith.constant 0 : index
    %0 = vector.broadcast %arg3 : i32 to vector<2x2xi32>
    %dim = memref.dim %arg0, %c0 : memref<?x?xi32>
    %1 = arith.cmpi sgt, %dim, %arg1 : index
    %2 = scf.if %1 -> (vector<2x2xi32>) {
      %6 = vector.transfer_read %arg0[%arg1, %arg2], %arg3 : memref<?x?xi32>, vector<2xi32>
      %7 = vector.insert %6, %0 [0] : vector<2xi32> into vector<2x2xi32>
      scf.yield %7 : vector<2x2xi32>
    } else {
      scf.yield %0 : vector<2x2xi32>
    }
    %dim_0 = memref.dim %arg0, %c0 : memref<?x?xi32>
    %3 = affine.apply #map()[%arg1]
    %4 = arith.cmpi sgt, %dim_0, %3 : index
    %5 = scf.if %4 -> (vector<2x2xi32>) {
      %6 = affine.apply #map()[%arg1]
      %7 = vector.transfer_read %arg0[%6, %arg2], %arg3 : memref<?x?xi32>, vector<2xi32>
      %8 = vector.insert %7, %2 [1] : vector<2xi32> into vector<2x2xi32>
      scf.yield %8 : vector<2x2xi32>
    } else {
      scf.yield %2 : vector<2x2xi32>
    }
    return %5 : vector<2x2xi32>
  }
}
