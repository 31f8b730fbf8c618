!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>

func.func @integers(%a: i16, %b: i16) -> (i16, i16, i16, i16, i16, i16, i32, i8, i1) {
  %three = llvm.mlir.constant(3 : i16) : i16
  %sum = llvm.add %a, %b overflow<nsw, nuw> : i16
  %product = llvm.mul %a, %three overflow<nsw, nuw> : i16
  %quotient = llvm.sdiv %a, %three : i16
  %rest = llvm.urem %b, %three : i16
  %shifted = llvm.ashr %a, %three : i16
  %least = llvm.intr.umin(%a, %b) : (i16, i16) -> i16
  %wide = llvm.sext %a : i16 to i32
  %narrow = llvm.trunc %b : i16 to i8
  %test = llvm.icmp "sge" %a, %b : i16
  return %sum, %product, %quotient, %rest, %shifted, %least, %wide, %narrow, %test
      : i16, i16, i16, i16, i16, i16, i32, i8, i1
}

func.func @floats(%a: f32, %b: f32) -> (f32, f32, f32, f32, f64, i1, i1) {
  %gap = llvm.fsub %a, %b : f32
  %most = llvm.intr.maximum(%a, %b) : (f32, f32) -> f32
  %size = llvm.intr.fabs(%a) : (f32) -> f32
  %whole = llvm.intr.rint(%b) : (f32) -> f32
  %wide = llvm.fpext %a : f32 to f64
  %less = llvm.fcmp "ult" %a, %b : f32
  %never = llvm.fcmp "_false" %a, %b : f32
  return %gap, %most, %size, %whole, %wide, %less, %never : f32, f32, f32, f32, f64, i1, i1
}

func.func @lanes(%v: vector<4xi32>, %w: vector<4xi32>, %on: vector<4xi1>, %i: i64)
    -> (vector<4xi32>, i32, i32, i32) {
  %mixed = llvm.shufflevector %v, %w [7, 0, 5, 2] : vector<4xi32>
  %one = llvm.extractelement %mixed[%i : i64] : vector<4xi32>
  %put = llvm.insertelement %one, %v[%i : i64] : vector<4xi32>
  %top = "llvm.intr.vector.reduce.smax"(%w) : (vector<4xi32>) -> i32
  %three = llvm.mlir.constant(3 : i32) : i32
  %sum = "llvm.intr.vp.reduce.add"(%top, %v, %on, %three) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  return %put, %one, %top, %sum : vector<4xi32>, i32, i32, i32
}

func.func @pointers(%m: memref<8xi32>, %i: i64, %on: vector<2xi1>) -> i16 {
  %described = builtin.unrealized_conversion_cast %m : memref<8xi32> to !descriptor
  %base = llvm.extractvalue %described[1] : !descriptor
  %p = llvm.getelementptr inbounds|nuw %base[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %last = llvm.getelementptr %base[1, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<4 x i32>
  %pair = llvm.load %p {alignment = 4 : i64} : !llvm.ptr -> vector<2xi32>
  llvm.intr.masked.store %pair, %last, %on {alignment = 4 : i32} : vector<2xi32>, vector<2xi1> into !llvm.ptr
  %twelve = llvm.mlir.constant(12 : i64) : i64
  "llvm.intr.memmove"(%p, %base, %twelve) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %half = llvm.getelementptr %last[2] : (!llvm.ptr) -> !llvm.ptr, i8
  %high = llvm.load %half : !llvm.ptr -> i16
  return %high : i16
}

func.func @stack(%a: i32, %b: i32, %first: i1) -> i32 {
  %two = llvm.mlir.constant(2 : i32) : i32
  %cells = llvm.alloca %two x i32 : (i32) -> !llvm.ptr
  %second = llvm.getelementptr %cells[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %a, %cells : i32, !llvm.ptr
  llvm.store %b, %second : i32, !llvm.ptr
  cf.cond_br %first, ^read(%cells : !llvm.ptr), ^read(%second : !llvm.ptr)
^read(%p: !llvm.ptr):
  %v = llvm.load %p : !llvm.ptr -> i32
  return %v : i32
}

// The header runs once more than the body, and the counter outlives the loop.
func.func @counted(%m: memref<8xi64>, %n: index) -> (index, i64) {
  %zero = arith.constant 0 : index
  %step = arith.constant 3 : index
  %start = arith.constant 1 : i64
  cf.br ^head(%zero, %start : index, i64)
^head(%i: index, %sum: i64):
  %twice = arith.addi %sum, %sum : i64
  memref.store %twice, %m[%i] : memref<8xi64>
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %next = arith.addi %i, %step : index
  cf.br ^head(%next, %twice : index, i64)
^exit:
  return %i, %twice : index, i64
}

func.func @tested_last(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  cf.br ^body(%one : i64)
^body(%x: i64):
  %next = arith.addi %x, %x : i64
  %done = arith.cmpi sgt, %next, %n : i64
  cf.cond_br %done, ^exit, ^body(%next : i64)
^exit:
  return %next : i64
}

func.func @complex(%a: f32, %b: f32, %c: f32) -> (f32, f32, i1) {
  %x = complex.create %a, %b : complex<f32>
  %y = complex.create %c, %a : complex<f32>
  %product = complex.mul %x, %y : complex<f32>
  %gap = complex.sub %product, %x : complex<f32>
  %real = complex.re %gap : complex<f32>
  %imaginary = complex.im %gap : complex<f32>
  %none = arith.cmpf uno, %real, %imaginary : f32
  return %real, %imaginary, %none : f32, f32, i1
}

func.func @overflow(%a: i8, %b: i8) -> (i8, i1, i1, i1, i1) {
  %0 = "llvm.intr.smul.with.overflow"(%a, %b) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %1 = "llvm.intr.umul.with.overflow"(%a, %b) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %2 = "llvm.intr.sadd.with.overflow"(%a, %b) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %3 = "llvm.intr.usub.with.overflow"(%a, %b) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %r = llvm.extractvalue %0[0] : !llvm.struct<(i8, i1)>
  %w = llvm.extractvalue %0[1] : !llvm.struct<(i8, i1)>
  %x = llvm.extractvalue %1[1] : !llvm.struct<(i8, i1)>
  %y = llvm.extractvalue %2[1] : !llvm.struct<(i8, i1)>
  %z = llvm.extractvalue %3[1] : !llvm.struct<(i8, i1)>
  return %r, %w, %x, %y, %z : i8, i1, i1, i1, i1
}

func.func @packed(%v: vector<4xi32>, %w: vector<4xi32>, %mask: vector<4xi1>, %x: i32) -> (vector<4xi32>, i32, vector<2xi64>, i16) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %p = llvm.alloca %one x !llvm.array<4 x i32> {alignment = 16 : i64} : (i64) -> !llvm.ptr
  llvm.store %v, %p : vector<4xi32>, !llvm.ptr
  "llvm.intr.masked.compressstore"(%w, %p, %mask) : (vector<4xi32>, !llvm.ptr, vector<4xi1>) -> ()
  %old = llvm.atomicrmw add %p, %x seq_cst : !llvm.ptr, i32
  %r = "llvm.intr.masked.expandload"(%p, %mask, %v) : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  %bits = llvm.bitcast %r : vector<4xi32> to vector<2xi64>
  %record = llvm.alloca %one x !llvm.struct<(i16, i32, i16)> {alignment = 4 : i64} : (i64) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%record, %p) <{isVolatile = false, len = 12 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
  %field = llvm.getelementptr %record[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32, i16)>
  %last = llvm.load %field : !llvm.ptr -> i16
  return %r, %old, %bits, %last : vector<4xi32>, i32, vector<2xi64>, i16
}
