func.func private @twice(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}

func.func @structured(%low: index, %high: index, %step: index, %v: i32, %m: memref<4x4xi32>) -> (i32, i32, i32, i32, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %i = %low to %high step %step iter_args(%sum = %v) -> i32 {
    %narrow = arith.index_cast %i : index to i32
    %double = func.call @twice(%sum) : (i32) -> i32
    %more = arith.addi %double, %narrow : i32
    scf.yield %more : i32
  }
  %1:2 = scf.while (%i = %low, %x = %v) : (index, i32) -> (i32, index) {
    %goes = arith.cmpi slt, %i, %high : index
    scf.condition(%goes) %x, %i : i32, index
  } do {
  ^bb0(%x: i32, %i: index):
    %next = arith.addi %i, %c1 : index
    %square = arith.muli %x, %x : i32
    scf.yield %next, %square : index, i32
  }
  %2 = scf.index_switch %low -> i32
  case 1 { scf.yield %0 : i32 }
  case 2 { scf.yield %1#0 : i32 }
  default { scf.yield %v : i32 }
  %3 = scf.parallel (%y, %x) = (%c0, %c1) to (%c4, %c4) step (%c1, %step) init (%v) -> i32 {
    %part = memref.load %m[%y, %x] : memref<4x4xi32>
    scf.reduce(%part : i32) {
    ^bb0(%a: i32, %b: i32):
      %both = arith.xori %a, %b : i32
      scf.reduce.return %both : i32
    }
  }
  scf.forall (%y) in (3) {
    memref.store %3, %m[%y, %y] : memref<4x4xi32>
  }
  %from = arith.constant 120 : i8
  %to = arith.constant 130 : i8
  %by = arith.constant 3 : i8
  %4 = scf.for unsigned %i = %from to %to step %by iter_args(%sum = %by) -> i8 : i8 {
    %more = arith.addi %sum, %i : i8
    scf.yield %more : i8
  }
  return %0, %1#0, %2, %3, %4 : i32, i32, i32, i32, i8
}

func.func @branches(%n: index, %v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^head(%c0, %v : index, i32)
^head(%i: index, %x: i32):
  %goes = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes, ^body, ^tail
^body:
  %next = arith.addi %i, %c1 : index
  %y = arith.muli %x, %v : i32
  cf.br ^head(%next, %y : index, i32)
^tail:
  cf.switch %x : i32, [default: ^done(%x : i32), 1: ^other, 4: ^done(%v : i32)]
^other:
  %z = scf.execute_region -> i32 {
    %sum = arith.addi %x, %x : i32
    scf.yield %sum : i32
  }
  cf.br ^done(%z : i32)
^done(%result: i32):
  return %result : i32
}

func.func @affine(%a: index, %b: index, %m: memref<16xi32>) -> (index, index, index, index, index, index, i32, i32) {
  %0 = affine.apply affine_map<(d)[s] -> ((d - 5) floordiv 3 + 10 * ((s - 4) ceildiv 3) + 100 * ((d - s) mod 4))>(%a)[%b]
  %1 = affine.min affine_map<(d)[s] -> (d, 2 * s, 2)>(%a)[%b]
  %2 = affine.max affine_map<(d)[s] -> (d, 2 - s)>(%a)[%b]
  %3:2 = affine.delinearize_index %a into (2) : index, index
  %4 = affine.linearize_index [%a, %b] by (7) : index
  %zero = arith.constant 0 : i32
  %5 = affine.for %i = max affine_map<()[s] -> (s, 1)>()[%a] to min affine_map<()[s] -> (s + 6, 8)>()[%b] step 2 iter_args(%sum = %zero) -> i32 {
    %value = affine.load %m[2 * %i - 1] : memref<16xi32>
    %more = affine.if affine_set<(d) : (d - 3 >= 0, d mod 2 == 0)>(%i) -> i32 {
      affine.yield %value : i32
    } else {
      %added = arith.addi %sum, %value : i32
      affine.yield %added : i32
    }
    affine.store %more, %m[%i] : memref<16xi32>
    affine.yield %more : i32
  }
  %6 = affine.parallel (%i) = (0) to (8) step (3) reduce ("muli") -> i32 {
    %value = affine.load %m[%i] : memref<16xi32>
    affine.yield %value : i32
  }
  %four = affine.vector_load %m[2] : memref<16xi32>, vector<4xi32>
  affine.vector_store %four, %m[11] : memref<16xi32>, vector<4xi32>
  return %0, %1, %2, %3#0, %3#1, %4, %5, %6 : index, index, index, index, index, index, i32, i32
}

func.func @launch(%m: memref<2x3xindex>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c2, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %width = gpu.block_dim x
    %row = arith.muli %by, %width : index
    %place = arith.addi %row, %tx : index
    memref.store %place, %m[%by, %tx] : memref<2x3xindex>
    gpu.terminator
  }
  return
}
