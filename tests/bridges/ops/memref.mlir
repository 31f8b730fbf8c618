memref.global "private" constant @table : memref<4xi32> = dense<[5, -7, 11, 13]>
memref.global @state : memref<2xi32> = dense<0>

func.func @views(%m: memref<4x6xi32>, %i: index, %v: i32) -> (i32, i32, i32, i32, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %part = memref.subview %m[1, %i] [2, 2] [2, 2] : memref<4x6xi32> to memref<2x2xi32, strided<[12, 2], offset: ?>>
  memref.store %v, %part[%c1, %c1] : memref<2x2xi32, strided<[12, 2], offset: ?>>
  %turned = memref.transpose %m (y, x) -> (x, y) : memref<4x6xi32> to memref<6x4xi32, strided<[1, 6]>>
  %0 = memref.load %turned[%i, %c1] : memref<6x4xi32, strided<[1, 6]>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  %1 = memref.load %flat[%i] : memref<24xi32>
  %cube = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xi32> into memref<4x2x3xi32>
  %2 = memref.load %cube[%c1, %c1, %i] : memref<4x2x3xi32>
  %other = memref.reinterpret_cast %m to offset: [3], sizes: [3], strides: [5] : memref<4x6xi32> to memref<3xi32, strided<[5], offset: 3>>
  %3 = memref.load %other[%i] : memref<3xi32, strided<[5], offset: 3>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %part : memref<2x2xi32, strided<[12, 2], offset: ?>> -> memref<i32>, index, index, index, index, index
  %loose = memref.cast %m : memref<4x6xi32> to memref<?x?xi32>
  %4 = memref.dim %loose, %c1 : memref<?x?xi32>
  %5 = memref.rank %loose : memref<?x?xi32>
  return %0, %1, %2, %3, %offset, %4, %5 : i32, i32, i32, i32, index, index, index
}

func.func @bytes(%m: memref<16xi8>, %v: i16) -> i8 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %own = memref.alloc() {alignment = 8} : memref<16xi8>
  memref.copy %m, %own : memref<16xi8> to memref<16xi8>
  %halves = memref.view %own[%c4][] : memref<16xi8> to memref<4xi16>
  memref.store %v, %halves[%c1] : memref<4xi16>
  %0 = memref.load %own[%c7] : memref<16xi8>
  memref.dealloc %own : memref<16xi8>
  return %0 : i8
}

func.func @globals(%i: index, %v: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<4xi32>
  %state = memref.get_global @state : memref<2xi32>
  %0 = memref.load %table[%i] : memref<4xi32>
  %1 = memref.atomic_rmw maxs %v, %state[%c1] : (i32, memref<2xi32>) -> i32
  memref.generic_atomic_rmw %state[%c1] : memref<2xi32> {
  ^bb0(%old: i32):
    %new = arith.addi %old, %0 : i32
    memref.atomic_yield %new : i32
  }
  return %0, %1 : i32, i32
}

func.func @layouts(%v: i32, %i: index, %m: memref<6xi32>) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %grid = memref.alloc(%c2, %c3) : memref<?x?xi32>
  memref.store %v, %grid[%c1, %i] : memref<?x?xi32>
  %0 = memref.load %grid[%c1, %i] : memref<?x?xi32>
  %small = memref.alloc() : memref<2xi32>
  memref.store %v, %small[%c1] : memref<2xi32>
  %large = memref.realloc %small : memref<2xi32> to memref<5xi32>
  %1 = memref.load %large[%c1] : memref<5xi32>
  %shape = memref.alloca() : memref<2xindex>
  memref.store %c2, %shape[%c0] : memref<2xindex>
  memref.store %c3, %shape[%c1] : memref<2xindex>
  %aligned = memref.assume_alignment %m, 4 : memref<6xi32>
  %rows = memref.reshape %aligned(%shape) : (memref<6xi32>, memref<2xindex>) -> memref<2x3xi32>
  %2 = memref.load %rows[%c1, %i] : memref<2x3xi32>
  return %0, %1, %2 : i32, i32, i32
}

func.func @chosen(%a: memref<3xi32>, %b: memref<3xi32>, %c: i1, %n: index, %v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.select %c, %a, %b : memref<3xi32>
  memref.store %v, %one[%c0] : memref<3xi32>
  %other = scf.if %c -> memref<3xi32> {
    %fresh = memref.alloc() : memref<3xi32>
    memref.copy %b, %fresh : memref<3xi32> to memref<3xi32>
    scf.yield %fresh : memref<3xi32>
  } else {
    scf.yield %a : memref<3xi32>
  }
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%from = %a, %to = %b) -> (memref<3xi32>, memref<3xi32>) {
    %old = memref.load %from[%c1] : memref<3xi32>
    %new = arith.addi %old, %v : i32
    memref.store %new, %to[%c1] : memref<3xi32>
    scf.yield %to, %from : memref<3xi32>, memref<3xi32>
  }
  %0 = memref.load %other[%c1] : memref<3xi32>
  %1 = memref.load %last#0[%c1] : memref<3xi32>
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

func.func @held(%a: memref<4xi32>, %b: memref<4xi32>, %c: i1, %i: index) -> (i32, index) {
  %holder = memref.alloca() : memref<memref<4xi32>>
  memref.store %a, %holder[] : memref<memref<4xi32>>
  scf.if %c {
    memref.store %b, %holder[] : memref<memref<4xi32>>
  }
  %chosen = memref.load %holder[] : memref<memref<4xi32>>
  %r = memref.load %chosen[%i] : memref<4xi32>
  %any = memref.cast %a : memref<4xi32> to memref<*xi32>
  %rank = memref.rank %any : memref<*xi32>
  return %r, %rank : i32, index
}
