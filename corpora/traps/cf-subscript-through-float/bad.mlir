func.func @f(%m: memref<?xi32> {llvm.noalias}) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %m, %c0 : memref<?xi32>
  cf.br ^h(%c0, %z : index, i32)
^h(%i: index, %a: i32):
  %c = arith.cmpi slt, %i, %n : index
  cf.cond_br %c, ^b, ^e
^b:
  %t = arith.index_cast %i : index to i64
  %u = arith.sitofp %t : i64 to f32
  %w = arith.fptosi %u : f32 to i64
  %k = arith.index_cast %w : i64 to index
  %v = memref.load %m[%k] : memref<?xi32>
  %b = arith.addi %a, %v : i32
  %j = arith.addi %i, %c1 : index
  cf.br ^h(%j, %b : index, i32)
^e:
  return %a : i32
}
