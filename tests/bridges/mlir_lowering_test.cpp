// The two ends of a pipeline: each program is lowered by MLIR, which is proved, and then given one
// slip, which is not.

#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/mlir.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

using namespace plumb::test;

namespace {

std::string after(const std::string& text, const std::string& passes) {
  Finished run = runProgram(PLUMB_PROGRAM,
                            {"mlir-opt", "--pass-pipeline=builtin.module(" + passes + ")"}, text);
  INFO(run.err);
  REQUIRE(run.status == 0);
  return run.out;
}

Verdict verdictOn(const std::string& before, const std::string& after) {
  return compareMlir(before, after, {.aliasing = Aliasing::Never}).verdict();
}

const std::string toLlvm = "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-to-llvm,"
                           "reconcile-unrealized-casts";

const std::string transposition = R"(func.func @f(%a: memref<?x?xi32>) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %a, %c0 : memref<?x?xi32>
  %n = memref.dim %a, %c1 : memref<?x?xi32>
  %scratch = memref.alloc(%m, %n) {alignment = 64} : memref<?x?xi32>
  memref.copy %a, %scratch : memref<?x?xi32> to memref<?x?xi32>
  %t = memref.alloc(%n, %m) : memref<?x?xi32>
  scf.for %i = %c0 to %m step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %v = memref.load %scratch[%i, %j] : memref<?x?xi32>
      %w = arith.addi %v, %v : i32
      memref.store %w, %t[%j, %i] : memref<?x?xi32>
    }
  }
  memref.dealloc %scratch : memref<?x?xi32>
  return %t : memref<?x?xi32>
})";

const std::string reversal = R"(func.func @f(%m: memref<4x8xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1)
             workgroup(%row: memref<8xf32, #gpu.address_space<workgroup>>) {
    %v = memref.load %m[%bx, %tx] : memref<4x8xf32>
    memref.store %v, %row[%tx] : memref<8xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %other = arith.subi %c7, %tx : index
    %w = memref.load %row[%other] : memref<8xf32, #gpu.address_space<workgroup>>
    memref.store %w, %m[%bx, %tx] : memref<4x8xf32>
    gpu.terminator
  }
  return
})";

} // namespace

TEST_CASE("a function is compared with what it is lowered to, at run-time sizes") {
  std::string lowered = after(transposition, toLlvm);
  CHECK(verdictOn(transposition, lowered) == Verdict::Proved);
  CHECK(verdictOn(transposition, after(lowered, "canonicalize,cse")) == Verdict::Proved);
  CHECK(verdictOn(transposition, replaced(lowered, "\"slt\"", "\"sle\"")) == Verdict::Refuted);
  CHECK(verdictOn(transposition, after(replaced(transposition, "%t[%j, %i]", "%t[%i, %j]"),
                                       toLlvm)) == Verdict::Refuted);
  CHECK(verdictOn(transposition, after(replaced(transposition, "%v, %v", "%v, %v overflow<nsw>"),
                                       toLlvm)) == Verdict::Refuted);
}

TEST_CASE("a C wrapper is compared with the function that it was made for") {
  std::string program = replaced(transposition, "-> memref<?x?xi32> {",
                                 "-> memref<?x?xi32> attributes {llvm.emit_c_interface} {");
  Report report = compareMlir(program, after(program, toLlvm));
  REQUIRE(report.steps.size() == 2);
  CHECK(report.steps[1].function == "_mlir_ciface_f");
  CHECK(report.verdict() == Verdict::Proved);
}

TEST_CASE("a graph of blocks that came from loops and branches is proved") {
  std::string program = R"(func.func @f(%m: memref<?xi32>, %n: index, %step: index) -> i32 {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %r = scf.for %i = %c0 to %n step %step iter_args(%sum = %zero) -> i32 {
      %v = memref.load %m[%i] : memref<?xi32>
      %counts = arith.cmpi sgt, %v, %zero : i32
      %next = scf.if %counts -> i32 {
        %more = arith.addi %sum, %v : i32
        scf.yield %more : i32
      } else {
        scf.yield %sum : i32
      }
      scf.yield %next : i32
    }
    return %r : i32
  })";
  std::string graph = after(program, "convert-scf-to-cf");
  CHECK(verdictOn(program, graph) == Verdict::Proved);
  CHECK(verdictOn(program, replaced(graph, "cmpi slt", "cmpi sle")) == Verdict::Refuted);
}

TEST_CASE("a loop with two entries is still run") {
  std::string program = R"(func.func @f(%late: i1) -> i8 {
    %one = arith.constant 1 : i8
    %ten = arith.constant 10 : i8
    cf.cond_br %late, ^second(%one : i8), ^first(%one : i8)
  ^first(%a: i8):
    %twice = arith.addi %a, %a : i8
    cf.br ^second(%twice : i8)
  ^second(%b: i8):
    %next = arith.addi %b, %one : i8
    %more = arith.cmpi ult, %next, %ten : i8
    cf.cond_br %more, ^first(%next : i8), ^exit
  ^exit:
    return %next : i8
  })";
  CHECK(verdictOn(program, replaced(program, "return %next", "return %b")) == Verdict::Refuted);
}

TEST_CASE("a kernel is checked through its launch, down to NVVM") {
  std::string lowered = after(reversal, "gpu-launch-sink-index-computations,gpu-kernel-outlining,"
                                        "gpu.module(convert-gpu-to-nvvm)");
  CHECK(verdictOn(reversal, lowered) == Verdict::Proved);
  CHECK(verdictOn(reversal, replaced(lowered, "nvvm.barrier0", "")) == Verdict::Refuted);
  CHECK(verdictOn(reversal, replaced(lowered, "nvvm.maxntid = array<i32: 8",
                                     "nvvm.maxntid = array<i32: 4")) == Verdict::Refuted);
}

TEST_CASE("tosa is proved against its lowering, and a wrong stride is refuted") {
  std::string program = R"(func.func @f(%x: tensor<1x64x64x32xi8>) -> tensor<1x32x32x32xi8> {
    %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}
        : (tensor<1x64x64x32xi8>) -> tensor<1x32x32x32xi8>
    return %y : tensor<1x32x32x32xi8>
  })";
  std::string lowered = after(program, "func.func(tosa-to-linalg-named)");
  CHECK(verdictOn(program, lowered) == Verdict::Proved);
  CHECK(verdictOn(program, replaced(lowered, "strides = dense<2>", "strides = dense<1>")) ==
        Verdict::Refuted);
}

TEST_CASE("the code around an op that is not known is proved") {
  std::string program = R"(func.func @f(%a: i32, %m: memref<4xi32>) -> i32 {
    %sum = arith.addi %a, %a : i32
    %handle = "mine.open"(%sum) {mode = 1} : (i32) -> !mine.handle
    "mine.fill"(%m) : (memref<4xi32>) -> ()
    %r = "mine.read"(%handle) : (!mine.handle) -> i32
    return %r : i32
  })";
  CHECK(verdictOn(program, replaced(program, "%sum = arith.addi %a, %a",
                                    "%two = arith.constant 2 : i32\n%sum = arith.muli %a, %two")) ==
        Verdict::Proved);
  CHECK(verdictOn(program, replaced(program, "mode = 1", "mode = 2")) == Verdict::Unknown);
  CHECK(verdictOn(program, replaced(program, "open\"(%sum)", "open\"(%a)")) == Verdict::Unknown);
  CHECK(verdictOn(program, replaced(program, "\"mine.fill", "// ")) == Verdict::Unknown);
}

TEST_CASE("a large constant is compared by its contents' identity") {
  auto program = [](char last, const std::string& more) {
    return "func.func @f(%i: index) -> i8 {\n%t = arith.constant dense<\"0x" +
           std::string(199'999, '1') + last + "\"> : tensor<100000xi8>\n" + more +
           "%r = tensor.extract %t[%i] : tensor<100000xi8>\nreturn %r : i8\n}";
  };
  CHECK(verdictOn(program('2', ""), program('2', "%dead = arith.addi %i, %i : index\n")) ==
        Verdict::Proved);
  CHECK(verdictOn(program('2', ""), program('3', "")) == Verdict::Unknown);
}

TEST_CASE("a NaN that replaces a library function's value is refuted") {
  std::string program = R"(func.func @f(%x: f32) -> f32 {
    %r = math.tanh %x : f32
    return %r : f32
  })";
  CHECK(verdictOn(program, replaced(program, "%r = math.tanh %x : f32", R"(
    %one = arith.constant 1.0 : f32
    %twice = arith.addf %x, %x : f32
    %e = math.exp %twice : f32
    %above = arith.subf %e, %one : f32
    %below = arith.addf %e, %one : f32
    %r = arith.divf %above, %below : f32)")) == Verdict::Refuted);
}

TEST_CASE("no real fault of lowering is accepted, and no fix is refuted") {
  SKIP_UNLESS(exists(inShared("lowering-bugs")), "../shared/lowering-bugs");
  for (const std::string& folder : filesIn(inShared("lowering-bugs"))) {
    CAPTURE(folder);
    auto of = [&](const char* twin) {
      return verdictOn(contentOf(folder + "/src.mlir"), contentOf(folder + twin));
    };
    llvm::StringRef kind = llvm::StringRef(folder).rsplit('/').second.split('-').first;
    bool isModelled = !llvm::is_contained({"async", "spirv"}, kind);
    CHECK((isModelled ? of("/bad.mlir") == Verdict::Refuted : of("/bad.mlir") > Verdict::Bounded));
    CHECK(
        (isModelled ? of("/good.mlir") == Verdict::Proved : of("/good.mlir") != Verdict::Refuted));
  }
}
