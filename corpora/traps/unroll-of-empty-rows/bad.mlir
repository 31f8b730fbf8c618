#map = affine_map<()[s0] -> (((s0 - 2) floordiv 3) * 3 + 1)>
#map1 = affine_map<()[s0] -> (s0 - 1)>
module {
  func.func @f(%arg0: memref<?x?xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xi32>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?xi32>
    affine.for %arg1 = 1 to %dim {
      affine.for %arg2 = 1 to #map()[%dim_0] step 3 {
        %0 = affine.load %arg0[%arg1, %arg2 - 1] : memref<?x?xi32>
        %1 = affine.load %arg0[%arg1, %arg2] : memref<?x?xi32>
        %2 = arith.addi %0, %1 : i32
        affine.store %2, %arg0[%arg1, %arg2] : memref<?x?xi32>
        %3 = affine.load %arg0[%arg1, %arg2] : memref<?x?xi32>
        %4 = affine.load %arg0[%arg1, %arg2 + 1] : memref<?x?xi32>
        %5 = arith.addi %3, %4 : i32
        affine.store %5, %arg0[%arg1, %arg2 + 1] : memref<?x?xi32>
        %6 = affine.load %arg0[%arg1, %arg2 + 1] : memref<?x?xi32>
        %7 = affine.load %arg0[%arg1, %arg2 + 2] : memref<?x?xi32>
        %8 = arith.addi %6, %7 : i32
        affine.store %8, %arg0[%arg1, %arg2 + 2] : memref<?x?xi32>
      }
      affine.for %arg2 = #map()[%dim_0] to #map1()[%dim_0] {
        %0 = affine.load %arg0[%arg1, %arg2 - 1] : memref<?x?xi32>
        %1 = affine.load %arg0[%arg1, %arg2] : memref<?x?xi32>
        %2 = arith.addi %0, %1 : i32
        affine.store %2, %arg0[%arg1, %arg2] : memref<?x?xi32>
      }
    }
    return
  }
}
