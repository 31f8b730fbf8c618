#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/mlir.h"

using namespace plumb::test;

namespace {

std::string returning(const std::string& body, const std::string& type = "i32") {
  return concat("func.func @f(%a: ", type, ", %b: ", type, ", %c: ", type, ") -> ", type, " {\n",
                body, "\nreturn %r : ", type, "\n}\n");
}

Verdict verdictOn(const std::string& before, const std::string& after, bool alias = false) {
  return compareMlir(before, after, {.aliasing = alias ? Aliasing::Always : Aliasing::AsStated})
      .verdict();
}

std::string kernel(const std::string& name) {
  return contentOf(inProject("corpora/mlir/kernels/" + name + ".mlir"));
}

} // namespace

TEST_CASE("poison and undefined behaviour may be removed, but not brought in") {
  auto [lax, strict] = GENERATE(table<std::string, std::string>({
      {"%r = arith.addi %a, %b overflow<nsw> : i32", "%r = arith.addi %b, %a : i32"},
      {"%q = arith.divsi %a, %b : i32\n%r = arith.subi %a, %b : i32",
       "%r = arith.subi %a, %b : i32"},
      {"%r = ub.poison : i32", "%r = arith.constant 3 : i32"},
      {"%r = llvm.mlir.undef : i32", "%r = arith.constant 3 : i32"},
  }));
  CHECK(verdictOn(returning(lax), returning(strict)) == Verdict::Proved);
  CHECK(verdictOn(returning(strict), returning(lax)) == Verdict::Refuted);
}

TEST_CASE("an op that is not supported is named, and other functions are still checked") {
  std::string other = "func.func @g(%a: f80, %b: f80) -> f80 {\n%r = arith.subf %a, %b : "
                      "f80\nreturn %r : f80\n}\n";
  Report report =
      compareMlir(other + returning("%r = arith.addi %a, %b : i32"),
                  replaced(other, "%a, %b", "%b, %a") + returning("%r = arith.addi %b, %a : i32"));
  CHECK(report.steps.at(0).verdict == Verdict::Unknown);
  CHECK_THAT(report.steps.at(0).reason,
             ContainsSubstring("a.mlir:1:1: func.func with the type f80"));
  CHECK(report.steps.at(1).verdict == Verdict::Proved);
}

TEST_CASE("invalid MLIR is refused with its place") {
  CHECK_THROWS_WITH(compareMlir(returning("%r = arith.addi %a, %d : i32"), ""),
                    ContainsSubstring("a.mlir:2:21: error:"));
}

TEST_CASE("floats are decided bit for bit, in every format") {
  std::string t = GENERATE("f16", "bf16", "f32");
  auto plus = [&](const char* zero) {
    return returning(
        concat("%z = arith.constant ", zero, " : ", t, "\n%r = arith.addf %a, %z : ", t), t);
  };
  std::string itself =
      returning(concat("%n = arith.negf %a : ", t, "\n%r = arith.negf %n : ", t), t);
  CHECK(verdictOn(plus("-0.0"), itself) == Verdict::Proved);
  CHECK(verdictOn(plus("0.0"), itself) == Verdict::Refuted);
  CHECK(
      verdictOn(returning("%r = math.fma %a, %b, %c : " + t, t),
                returning(concat("%p = arith.mulf %a, %b : ", t, "\n%r = arith.addf %p, %c : ", t),
                          t)) == Verdict::Refuted);
}

TEST_CASE("ops that MLIR cannot lower mean what others spell out") {
  auto [op, spelled] = GENERATE(table<std::string, std::string>({
      {"%t = math.isinf %a : f32", "%m = math.absf %a : f32\n%k = arith.constant 0x7F800000 : "
                                   "f32\n%t = arith.cmpf oeq, %m, %k : f32"},
      {"%t = math.isnormal %a : f32",
       "%i = arith.bitcast %a : f32 to i32\n%k = arith.constant 0x7F800000 : i32\n%e = arith.andi "
       "%i, %k : i32\n%u = arith.remui %e, %k : i32\n%z = arith.constant 0 : i32\n%t = arith.cmpi "
       "ne, %u, %z : i32"},
  }));
  std::string choice = "\n%r = arith.select %t, %b, %c : f32";
  CHECK(verdictOn(returning(op + choice, "f32"), returning(spelled + choice, "f32")) ==
        Verdict::Proved);
}

TEST_CASE("what fastmath allows is never refuted, and what it does not still is") {
  auto sum = [](const char* x, const char* y, const char* z, const char* flags) {
    return returning(concat("%s = arith.addf ", x, ", ", y, flags, " : f32\n%r = arith.addf %s, ",
                            z, flags, " : f32"),
                     "f32");
  };
  const char* loose = " fastmath<reassoc>";
  CHECK(verdictOn(sum("%a", "%b", "%c", ""), sum("%c", "%b", "%a", "")) == Verdict::Refuted);
  CHECK(verdictOn(sum("%a", "%b", "%c", loose), sum("%c", "%b", "%a", loose)) != Verdict::Refuted);
  CHECK(verdictOn(sum("%a", "%b", "%c", loose), sum("%a", "%b", "%b", loose)) == Verdict::Refuted);
  CHECK(verdictOn(sum("%a", "%b", "%c", loose), sum("%a", "%b", "%c", "")) == Verdict::Proved);
  CHECK(verdictOn(sum("%a", "%b", "%c", ""), sum("%a", "%b", "%c", loose)) == Verdict::Unknown);
}

TEST_CASE("a returned memref must point where it did") {
  std::string head = "func.func @f(%m: memref<4xi32>) -> memref<4xi32> {\n";
  std::string itself = head + "return %m : memref<4xi32>\n}";
  std::string copy = head + "%c = memref.alloc() : memref<4xi32>\nmemref.copy %m, %c : "
                            "memref<4xi32> to memref<4xi32>\nreturn %c : memref<4xi32>\n}";
  CHECK(verdictOn(itself, copy) == Verdict::Refuted);
  CHECK(verdictOn(copy, itself) == Verdict::Refuted);
}

TEST_CASE("packing and unpacking move each element where their tiles say") {
  std::string head = "func.func @f(%t: tensor<3x4xi8>, %pad: i8) -> tensor<2x2x2x2xi8> {\n%e = "
                     "tensor.empty() : tensor<2x2x2x2xi8>\n";
  std::string packed =
      head + "%r = linalg.pack %t padding_value(%pad : i8) outer_dims_perm = [1, 0] inner_dims_pos "
             "= [0, 1] inner_tiles = [2, 2] into %e : tensor<3x4xi8> -> tensor<2x2x2x2xi8>\nreturn "
             "%r : tensor<2x2x2x2xi8>\n}";
  std::string spelled =
      head +
      R"(%p = tensor.pad %t low[0, 0] high[1, 0] { ^bb0(%y: index, %x: index): tensor.yield %pad : i8 } : tensor<3x4xi8> to tensor<4x4xi8>
    %s = tensor.expand_shape %p [[0, 1], [2, 3]] output_shape [2, 2, 2, 2] : tensor<4x4xi8> into tensor<2x2x2x2xi8>
    %r = linalg.transpose ins(%s : tensor<2x2x2x2xi8>) outs(%e : tensor<2x2x2x2xi8>) permutation = [2, 0, 1, 3]
    return %r : tensor<2x2x2x2xi8> })";
  CHECK(verdictOn(packed, spelled) == Verdict::Proved);
  CHECK(verdictOn(packed, replaced(spelled, "[2, 0, 1, 3]", "[0, 2, 1, 3]")) == Verdict::Refuted);
  std::string back = replaced(
      replaced(packed, "-> tensor<2x2x2x2xi8> {", "-> tensor<3x4xi8> {"),
      "return %r : tensor<2x2x2x2xi8>",
      "%u = linalg.unpack %r outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 2] "
      "into %t : tensor<2x2x2x2xi8> -> tensor<3x4xi8>\nreturn %u : tensor<3x4xi8>");
  CHECK(verdictOn(back, replaced(back, "return %u", "return %t")) == Verdict::Proved);
}

TEST_CASE("a fusion that needs distinct buffers is refuted only when they may overlap") {
  CHECK(verdictOn(kernel("two-products"), kernel("two-products.fused")) == Verdict::Proved);
  CHECK(verdictOn(kernel("two-products"), kernel("two-products.fused"), true) == Verdict::Refuted);
  CHECK(verdictOn(kernel("gemm"), replaced(kernel("gemm"), "%x, %y", "%y, %x"), true) ==
        Verdict::Proved);
}

TEST_CASE("arguments that overlap in part are tried too") {
  std::string forwards = R"(func.func @f(%from: memref<4xi32>, %to: memref<4xi32>) {
    affine.for %i = 0 to 4 {
      %v = affine.load %from[%i] : memref<4xi32>
      affine.store %v, %to[%i] : memref<4xi32>
    }
    return })";
  std::string backwards =
      replaced(replaced(forwards, "from[%i]", "from[3 - %i]"), "to[%i]", "to[3 - %i]");
  CHECK(verdictOn(forwards, backwards) == Verdict::Proved);
  Report report = compareMlir(forwards, backwards, {.aliasing = Aliasing::Always});
  REQUIRE(report.verdict() == Verdict::Refuted);
  CHECK_THAT(report.json(), ContainsSubstring("\"starts_in\": \"%from\""));
}

TEST_CASE("a wrong fusion is refuted in the source's own terms") {
  Report report = compareMlir(kernel("blur"),
                              replaced(kernel("blur.fused"), "%rows[%y - 1, %x]", "%rows[%y, %x]"));
  REQUIRE(report.verdict() == Verdict::Refuted);
  const Counterexample& example = *report.steps[0].counterexample;
  CHECK_THAT(example.message, ContainsSubstring("%out[0, 0] is"));
  CHECK(example.before.line == 17);
  CHECK(example.before.text.starts_with("affine.store %sum, %out[%y - 1, %x]"));
  CHECK_THAT(example.after.text, ContainsSubstring("line 9: %above = affine.load %rows[%y, %x]"));
}

TEST_CASE("dataflow proves no kernel whose subscript or bound was changed") {
  std::string name = GENERATE("blur", "gemm", "running-sums", "scaled-transpose", "two-products");
  std::string fused = kernel(name + ".fused");
  for (auto [old, by] : {std::pair("]", " + 1]"), {"= 0 to", "= 1 to"}})
    for (size_t at = fused.find(old); at != std::string::npos; at = fused.find(old, at + 1)) {
      std::string mutant = std::string(fused).replace(at, std::string_view(old).size(), by);
      CAPTURE(mutant);
      CHECK(verdictOn(kernel(name), mutant) == Verdict::Refuted);
    }
}
