#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

using namespace plumb::test;

namespace {

Report compare(const std::string& before, const std::string& after) {
  return verify(traceComparison({"a.mlir", before, Source::Mlir}, {"b.mlir", after, Source::Mlir}));
}

std::string returning(const std::string& body) {
  return "func.func @f(%a: i32, %b: i32) -> i32 {\n" + body + "\nreturn %r : i32\n}\n";
}

} // namespace

TEST_CASE("MLIR's folding of a view's pointer is refuted, and its fix accepted") {
  SKIP_UNLESS(exists(inShared("mlir-bugs")), "../shared/mlir-bugs");
  int cases = 0;
  for (const std::string& folder : filesIn(inShared("mlir-bugs"))) {
    if (folder.find("/view-pointer-") == std::string::npos) continue;
    ++cases;
    CHECK(compare(contentOf(folder + "/src.mlir"), contentOf(folder + "/bad.mlir")).verdict() ==
          Verdict::Refuted);
    CHECK(compare(contentOf(folder + "/src.mlir"), contentOf(folder + "/good.mlir")).verdict() ==
          Verdict::Proved);
  }
  CHECK(cases == 2);
}

TEST_CASE("poison and undefined behaviour may be removed, but not brought in") {
  auto [lax, strict] = GENERATE(table<std::string, std::string>({
      {"%r = arith.addi %a, %b overflow<nsw> : i32", "%r = arith.addi %b, %a : i32"},
      {"%q = arith.divsi %a, %b : i32\n%r = arith.subi %a, %b : i32",
       "%r = arith.subi %a, %b : i32"},
  }));
  CHECK(compare(returning(lax), returning(strict)).verdict() == Verdict::Proved);
  CHECK(compare(returning(strict), returning(lax)).verdict() == Verdict::Refuted);
}

TEST_CASE("an op that is not supported is named, and other functions are still checked") {
  std::string other = "func.func @g(%a: f32) -> complex<f32> {\n%r = complex.create %a, %a : "
                      "complex<f32>\nreturn %r : complex<f32>\n}\n";
  Report report = compare(other + returning("%r = arith.addi %a, %b : i32"),
                          other + returning("%r = arith.addi %b, %a : i32"));
  CHECK(report.steps.at(0).verdict == Verdict::Unknown);
  CHECK_THAT(report.steps.at(0).reason, ContainsSubstring("a.mlir:2:6: complex.create"));
  CHECK(report.steps.at(1).verdict == Verdict::Proved);
}

TEST_CASE("invalid MLIR is refused with its place") {
  CHECK_THROWS_WITH(compare(returning("%r = arith.addi %a, %c : i32"), ""),
                    ContainsSubstring("a.mlir:2:21: error:"));
}
