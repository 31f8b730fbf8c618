// These run with a vscale of 3.

func.func @lanes(%m: memref<16xi32>, %out: memref<4x12xi32>, %s: i32) -> (i32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = vector.load %m[%c1] : memref<16xi32>, vector<[2]xi32>
  %steps = vector.step : vector<[2]xindex>
  %places = arith.index_cast %steps : vector<[2]xindex> to vector<[2]xi32>
  %all = vector.broadcast %s : i32 to vector<[2]xi32>
  %sum = arith.addi %places, %all : vector<[2]xi32>
  %b = vector.insert %s, %sum[1] : i32 into vector<[2]xi32>
  %both = vector.interleave %a, %b : vector<[2]xi32> -> vector<[4]xi32>
  vector.store %both, %out[%c0, %c0] : memref<4x12xi32>, vector<[4]xi32>
  %high = vector.scalable.extract %both[2] : vector<[2]xi32> from vector<[4]xi32>
  %even, %odd = vector.deinterleave %both : vector<[4]xi32> -> vector<[2]xi32>
  %put = vector.scalable.insert %odd, %both[2] : vector<[2]xi32> into vector<[4]xi32>
  vector.store %put, %out[%c1, %c0] : memref<4x12xi32>, vector<[4]xi32>
  %rows = vector.shape_cast %both : vector<[4]xi32> to vector<2x[2]xi32>
  %row = vector.extract %rows[1] : vector<[2]xi32> from vector<2x[2]xi32>
  vector.store %row, %out[%c2, %c0] : memref<4x12xi32>, vector<[2]xi32>
  %halves = vector.bitcast %high : vector<[2]xi32> to vector<[4]xi16>
  %wide = arith.extsi %halves : vector<[4]xi16> to vector<[4]xi32>
  vector.store %wide, %out[%c3, %c0] : memref<4x12xi32>, vector<[4]xi32>
  %most = vector.reduction <maxsi>, %even : vector<[2]xi32> into i32
  %vscale = vector.vscale
  return %most, %vscale : i32, index
}

func.func @masks(%m: memref<8xi16>, %out: memref<3x8xi16>, %s: i16, %n: index) -> i16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %mask = vector.create_mask %n : vector<[2]xi1>
  %all = vector.broadcast %s : i16 to vector<[2]xi16>
  %a = vector.maskedload %m[%c1], %mask, %all : memref<8xi16>, vector<[2]xi1>, vector<[2]xi16> into vector<[2]xi16>
  vector.store %a, %out[%c0, %c0] : memref<3x8xi16>, vector<[2]xi16>
  %b = vector.transfer_read %m[%n], %s : memref<8xi16>, vector<[2]xi16>
  vector.transfer_write %b, %out[%c1, %n] : vector<[2]xi16>, memref<3x8xi16>
  %steps = vector.step : vector<[2]xindex>
  %on = vector.constant_mask [2] : vector<[2]xi1>
  %c = vector.gather %m[%c2][%steps], %on, %all : memref<8xi16>, vector<[2]xindex>, vector<[2]xi1>, vector<[2]xi16> into vector<[2]xi16>
  vector.maskedstore %out[%c2, %c1], %mask, %c : memref<3x8xi16>, vector<[2]xi1>, vector<[2]xi16>
  %sum = vector.mask %mask { vector.reduction <add>, %b, %s : vector<[2]xi16> into i16 } : vector<[2]xi1> -> i16
  return %sum : i16
}

func.func @products(%m: memref<2x6xi32>, %x: vector<2xi32>, %out: memref<4x6xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %rows = vector.transfer_read %m[%c0, %c0], %zero : memref<2x6xi32>, vector<2x[2]xi32>
  %first = vector.extract %rows[0] : vector<[2]xi32> from vector<2x[2]xi32>
  %outer = vector.outerproduct %x, %first, %rows : vector<2xi32>, vector<[2]xi32>
  vector.transfer_write %outer, %out[%c0, %c0] : vector<2x[2]xi32>, memref<4x6xi32>
  %dot = vector.contract {indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %rows, %x, %first : vector<2x[2]xi32>, vector<2xi32> into vector<[2]xi32>
  vector.store %dot, %out[%c2, %c0] : memref<4x6xi32>, vector<[2]xi32>
  %columns = vector.multi_reduction <xor>, %outer, %first [0] : vector<2x[2]xi32> to vector<[2]xi32>
  vector.store %columns, %out[%c3, %c0] : memref<4x6xi32>, vector<[2]xi32>
  return
}
