#map = affine_map<(d0)[s0] -> (d0 + s0)>
module {
  func.func @f(%arg0: memref<?x?xi32>, %arg1: index, %arg2: index, %arg3: i32) -> vector<2x2xi32> {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %alloca = memref.alloca() : memref<vector<2x2xi32>>
    %0 = vector.type_cast %alloca : memref<vector<2x2xi32>> to memref<2xvector<2xi32>>
    scf.for %arg4 = %c0 to %c2 step %c1 {
      %dim = memref.dim %arg0, %c0 : memref<?x?xi32>
      %2 = affine.apply #map(%arg4)[%arg1]
      %3 = arith.cmpi sgt, %dim, %2 : index
      scf.if %3 {
        %4 = affine.apply #map(%arg4)[%arg1]
        %5 = vector.transfer_read %arg0[%4, %arg2], %arg3 : memref<?x?xi32>, vector<2xi32>
        memref.store %5, %0[%arg4] : memref<2xvector<2xi32>>
      } else {
        %4 = vector.broadcast %arg3 : i32 to vector<2xi32>
        memref.store %4, %0[%arg4] : memref<2xvector<2xi32>>
      }
    }
    %1 = memref.load %alloca[] : memref<vector<2x2xi32>>
    return %1 : vector<2x2xi32>
  }
}
