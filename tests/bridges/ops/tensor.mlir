func.func @slices(%t: tensor<3x4xi32>, %i: index, %v: i32) -> (tensor<2xi32>, tensor<3x4xi32>, tensor<3x4xi32>, i32, tensor<5x5xi32>, tensor<6x4xi32>) {
  %c1 = arith.constant 1 : index
  %0 = tensor.extract_slice %t[%i, 0] [1, 2] [1, 2] : tensor<3x4xi32> to tensor<2xi32>
  %1 = tensor.insert_slice %0 into %t[0, %i] [2, 1] [2, 1] : tensor<2xi32> into tensor<3x4xi32>
  %2 = tensor.insert %v into %t[%c1, %i] : tensor<3x4xi32>
  %3 = tensor.extract %1[%c1, %i] : tensor<3x4xi32>
  %4 = tensor.pad %t low[2, 0] high[0, 1] {
  ^bb0(%y: index, %x: index):
    tensor.yield %v : i32
  } : tensor<3x4xi32> to tensor<5x5xi32>
  %5 = tensor.concat dim(0) %1, %2 : (tensor<3x4xi32>, tensor<3x4xi32>) -> tensor<6x4xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<2xi32>, tensor<3x4xi32>, tensor<3x4xi32>, i32, tensor<5x5xi32>, tensor<6x4xi32>
}

func.func @makers(%t: tensor<2x4xi32>, %v: i32) -> (tensor<2x2xi32>, tensor<3xi32>, tensor<2x3xindex>, tensor<8xi32>, tensor<2x2x2xi32>, tensor<2x4xi32>) {
  %k = arith.constant 9 : i32
  %0 = tensor.from_elements %v, %k, %k, %v : tensor<2x2xi32>
  %1 = tensor.splat %v : tensor<3xi32>
  %2 = tensor.generate {
  ^bb0(%y: index, %x: index):
    %d = arith.subi %y, %x : index
    tensor.yield %d : index
  } : tensor<2x3xindex>
  %3 = tensor.collapse_shape %t [[0, 1]] : tensor<2x4xi32> into tensor<8xi32>
  %4 = tensor.expand_shape %t [[0], [1, 2]] output_shape [2, 2, 2] : tensor<2x4xi32> into tensor<2x2x2xi32>
  %weights = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>
  %5 = arith.muli %t, %weights : tensor<2x4xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<2x2xi32>, tensor<3xi32>, tensor<2x3xindex>, tensor<8xi32>, tensor<2x2x2xi32>, tensor<2x4xi32>
}

func.func @named(%a: tensor<2x3xi8>, %b: tensor<3x2xi8>, %c: tensor<2x2xi32>, %v: i32) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<2xi32>, tensor<2x2xi32>, tensor<2x2xi32>) {
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xi8>, tensor<3x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  %1 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<2x3xi8>, tensor<3x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  %empty = tensor.empty() : tensor<2x2xi32>
  %2 = linalg.transpose ins(%0 : tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>) permutation = [1, 0]
  %3 = linalg.sub ins(%0, %1 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %row = bufferization.alloc_tensor() : tensor<2xi32>
  %start = linalg.fill ins(%v : i32) outs(%row : tensor<2xi32>) -> tensor<2xi32>
  %4 = linalg.reduce { arith.maxsi } ins(%c : tensor<2x2xi32>) outs(%start : tensor<2xi32>) dimensions = [0]
  %5 = linalg.broadcast ins(%4 : tensor<2xi32>) outs(%empty : tensor<2x2xi32>) dimensions = [1]
  %6 = linalg.map { arith.xori } ins(%0, %5 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>)
  return %0, %1, %2, %3, %4, %5, %6 : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<2xi32>, tensor<2x2xi32>, tensor<2x2xi32>
}

func.func @on_memrefs(%in: memref<1x7x1xi32>, %filter: memref<2x1x1xi32>, %out: memref<1x3x1xi32>, %places: memref<3x2xindex>) {
  linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>} ins(%in, %filter : memref<1x7x1xi32>, memref<2x1x1xi32>) outs(%out : memref<1x3x1xi32>)
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]} outs(%places : memref<3x2xindex>) {
  ^bb0(%old: index):
    %j = linalg.index 1 : index
    %new = arith.addi %old, %j : index
    linalg.yield %new : index
  }
  return
}

func.func @carried(%t: tensor<4xi32>, %n: index, %c: i1, %v: i32, %m: memref<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %loose = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %0 = scf.for %i = %c0 to %n step %c1 iter_args(%sofar = %loose) -> tensor<?xi32> {
    %next = scf.if %c -> tensor<?xi32> {
      %changed = tensor.insert %v into %sofar[%i] : tensor<?xi32>
      scf.yield %changed : tensor<?xi32>
    } else {
      scf.yield %sofar : tensor<?xi32>
    }
    scf.yield %next : tensor<?xi32>
  }
  %1 = tensor.cast %0 : tensor<?xi32> to tensor<4xi32>
  bufferization.materialize_in_destination %1 in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %2 = scf.forall (%i) in (2) shared_outs(%all = %1) -> tensor<4xi32> {
    %one = tensor.extract_slice %t[%i] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %there = affine.apply affine_map<(d) -> (3 - d)>(%i)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %all[%there] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %2 : tensor<4xi32>
}
