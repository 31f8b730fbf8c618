memref.global constant @w : memref<4xi32> = dense<1>
