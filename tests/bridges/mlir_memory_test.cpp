// What a function does to memory, and what stands outside its body.

#include "tests/support/catch.h"
#include "tests/support/mlir.h"

using namespace plumb::test;

namespace {

/// In the texts, `M` is short for `memref<4xi32>`.
std::string spelled(std::string text) {
  for (size_t at = text.find('M'); at != std::string::npos; at = text.find('M', at))
    text.replace(at, 1, "memref<4xi32>");
  return text;
}

std::string function(const std::string& result, const std::string& body,
                     const std::string& outside = "") {
  return spelled(concat(outside, "\nfunc.func @f(%m: M, %v: i32) -> (", result,
                        ") {\n%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c4 "
                        "= arith.constant 4 : index\n",
                        body, "\n}\n"));
}

Verdict afterReplacing(const std::string& text, const std::string& old, const std::string& by) {
  return compareMlir(text, replaced(text, spelled(old), spelled(by))).verdict();
}

constexpr const char* table =
    "memref.global \"private\" constant @t : M = dense<7>\nfunc.func private @ext(M, M)";
constexpr const char* sevens =
    "%p = memref.alloc() : M\n%k = memref.get_global @t : M\nmemref.copy %k, %p : M to M\n";

} // namespace

TEST_CASE("constant memory may not be written, returned or passed in the place of a copy") {
  auto text = [](const char* result, const char* use) {
    return function(result, concat(sevens, use), table);
  };
  CHECK(afterReplacing(text("", "memref.store %v, %p[%c0] : M\nreturn"), "%p[", "%k[") ==
        Verdict::Refuted);
  CHECK(afterReplacing(text("M", "return %p : M"), "return %p", "return %k") == Verdict::Unknown);
  CHECK(afterReplacing(text("", "call @ext(%p, %m) : (M, M) -> ()\nreturn"), "(%p", "(%k") ==
        Verdict::Unknown);
  std::string frozen = function(
      "", "%t = arith.constant dense<7> : tensor<4xi32>\n%k = bufferization.to_buffer %t read_only "
          ": tensor<4xi32> to M\n%p = memref.alloc() : M\nmemref.copy %m, %p : M to M\nreturn");
  CHECK(afterReplacing(frozen, "%m, %p", "%m, %k") == Verdict::Refuted);
}

TEST_CASE("memory on the stack dies with its scope, and cannot be freed") {
  const char* filled = "%p = memref.alloc() : M\nmemref.copy %m, %p : M to M\n";
  const char* used = "%r = memref.load %q[%c0] : M\nreturn %r : i32";
  std::string text = GENERATE_COPY(
      function("M", concat(filled, "return %p : M")),
      function("i32", concat("%q = memref.alloca_scope -> M {\n", filled,
                             "memref.alloca_scope.return %p : M\n}\n", used)),
      function("i32", concat("%q = call @g(%m) : (M) -> M\n", used),
               concat("func.func private @g(%m: M) -> M {\n", filled, "return %p : M\n}")),
      function("", concat(filled, "%q = memref.cast %p : M to memref<?xi32>\nmemref.dealloc %q : "
                                  "memref<?xi32>\nreturn")));
  Report report = compareMlir(text, replaced(text, "alloc()", "alloca()"));
  REQUIRE(report.verdict() == Verdict::Refuted);
  CHECK(report.steps.back().counterexample->kind == FaultKind::Lifetime);
}

TEST_CASE("realloc frees its source") {
  std::string text =
      function("i32", "%p = memref.alloc() : M\nmemref.copy %m, %p : M to M\n%q = memref.realloc "
                      "%p : M to M\n%r = memref.load %q[%c0] : M\nreturn %r : i32");
  CHECK(afterReplacing(text, "load %q", "load %p") == Verdict::Refuted);
}

TEST_CASE("a copy onto itself at another place is a race") {
  std::string text = function(
      "", R"(%a = memref.subview %m[1] [3] [1] : M to memref<3xi32, strided<[1], offset: 1>>
%b = memref.subview %m[0] [3] [1] : M to memref<3xi32, strided<[1]>>
%p = memref.alloc() : memref<3xi32>
memref.copy %a, %p : memref<3xi32, strided<[1], offset: 1>> to memref<3xi32>
memref.copy %p, %b : memref<3xi32> to memref<3xi32, strided<[1]>>
return)");
  CHECK(afterReplacing(text, "%p, %b : memref<3xi32>",
                       "%a, %b : memref<3xi32, strided<[1], offset: 1>>") == Verdict::Refuted);
}

TEST_CASE("callers and callees can tell which memrefs share memory") {
  std::string call = function("",
                              concat(sevens, "%q = memref.alloc() : M\nmemref.copy %p, %q : M to "
                                             "M\ncall @ext(%p, %q) : (M, M) -> ()\nreturn"),
                              table);
  CHECK(afterReplacing(call, "(%p, %q)", "(%p, %p)") == Verdict::Refuted);
  std::string part = "memref<2xi32, strided<[1], offset: ?>>";
  std::string results = function("M, " + part,
                                 concat(sevens, "%q = memref.subview %p[%c0] [2] [1] : M to ", part,
                                        "\nreturn %p, %q : M, ", part),
                                 table);
  CHECK(afterReplacing(results, "%p[%c0]", "%p[%c1]") == Verdict::Refuted);
}

TEST_CASE("a parallel loop with a reduction can still race, and may not need an order") {
  auto loop = [](const char* op, const char* place) {
    return function("i32",
                    concat("%r = scf.for %i = %c0 to %c4 step %c1 iter_args(%s = %v) -> i32 {\n%x "
                           "= arith.index_cast %i : index to i32\nmemref.store %x, %m[",
                           place, "] : M\n%t = arith.", op,
                           " %s, %x : i32\nscf.yield %t : i32\n}\nreturn %r : i32"));
  };
  auto parallel = [](const char* op, const char* place) {
    return function(
        "i32", concat("%r = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%v) -> i32 {\n%x = "
                      "arith.index_cast %i : index to i32\nmemref.store %x, %m[",
                      place, "] : M\nscf.reduce(%x : i32) {\n^bb(%s: i32, %y: i32):\n%t = arith.",
                      op, " %s, %y : i32\nscf.reduce.return %t : i32\n}\n}\nreturn %r : i32"));
  };
  CHECK(compareMlir(loop("addi", "%i"), parallel("addi", "%i")).verdict() == Verdict::Proved);
  CHECK(compareMlir(loop("addi", "%c0"), parallel("addi", "%c0")).verdict() == Verdict::Refuted);
  CHECK(compareMlir(loop("subi", "%i"), parallel("subi", "%i")).verdict() == Verdict::Unknown);
}

TEST_CASE("a change that the IR does not hold is not proved") {
  std::string counter = function(
      "i32", "%g = memref.get_global @g : M\n%r = memref.load %g[%c0] : M\nreturn %r : i32",
      "memref.global @g : M = dense<7>");
  CHECK(afterReplacing(counter, "<7>", "<8>") == Verdict::Unknown);
  std::string blob =
      function("tensor<1xi32>",
               "%r = arith.constant dense_resource<b> : tensor<1xi32>\nreturn %r : tensor<1xi32>") +
      "{-# dialect_resources: {builtin: {b: \"0x0400000001000000\"}} #-}";
  CHECK(compareMlir(blob, blob).verdict() == Verdict::Proved);
  CHECK(afterReplacing(blob, "01000000", "02000000") == Verdict::Refuted);
  std::string sum =
      function("", R"(%p = memref.subview %m[0] [1] [1] : M to memref<i32, strided<[]>>
%q = memref.alloc() : M
memref.copy %m, %q : M to M
linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%q : M) outs(%p : memref<i32, strided<[]>>) {
^bb(%x: i32, %s: i32):
%t = arith.addi %x, %s : i32
linalg.yield %t : i32
}
return)");
  CHECK(afterReplacing(sum, "reduction", "parallel") == Verdict::Refuted);
  CHECK(afterReplacing("func.func @f(%v: vector<2x2xi32>) {\nreturn\n}", "2x2", "4") ==
        Verdict::Unknown);
}

TEST_CASE("a private function is held only to what its callers give it") {
  std::string text = function(
      "i32", "%k = arith.constant 3 : i32\n%r = call @g(%k) : (i32) -> i32\nreturn %r : i32",
      "func.func private @g(%a: i32) -> i32 {\n%b = arith.addi %a, %a : i32\nreturn %b : i32\n}");
  CHECK(afterReplacing(text, "addi %a, %a", "constant 6") == Verdict::Proved);
  CHECK(afterReplacing(text, "addi %a, %a", "constant 5") == Verdict::Refuted);
  CHECK(afterReplacing(replaced(text, "private", ""), "addi %a, %a", "constant 6") ==
        Verdict::Refuted);
}

TEST_CASE("what a pass may remove raises no alarm") {
  std::string global = function("", "%g = memref.get_global @g : M\ncall @ext() : () -> ()\nreturn",
                                "memref.global @g : M\nfunc.func private @ext()");
  CHECK(afterReplacing(global, "%g = memref.get_global @g : M", "") == Verdict::Proved);
  std::string bits = function(
      "i32",
      "%a = arith.bitcast %v : i32 to f32\n%b = arith.bitcast %a : f32 to i32\nreturn %b : i32");
  CHECK(afterReplacing(bits, "return %b", "return %v") == Verdict::Proved);
  std::string there =
      function("M", "%t = bufferization.to_tensor %m : M to tensor<4xi32>\n%b = "
                    "bufferization.to_buffer %t : tensor<4xi32> to M\nreturn %b : M");
  CHECK(afterReplacing(there, "return %b", "return %m") == Verdict::Proved);
}

TEST_CASE("all of a strided argument may be read") {
  std::string text =
      "func.func @f(%m: memref<4xi32, strided<[2]>>) {\n%c3 = arith.constant 3 : index\nreturn\n}";
  CHECK(afterReplacing(text, "return",
                       "%x = memref.load %m[%c3] : memref<4xi32, strided<[2]>>\nreturn") ==
        Verdict::Proved);
}
