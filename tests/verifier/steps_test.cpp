#include "tests/support/catch.h"
#include "tests/support/mlir.h"

#include <stdexcept>

using namespace plumb::test;

namespace {

std::string returning(const std::string& body) {
  return "func.func @f(%a: i64, %b: i64) -> i64 {\n" + body + "\nreturn %r : i64\n}\n";
}

Step stepBetween(const std::string& before, const std::string& after) {
  return traceComparison({"a.mlir", returning(before), &mlirFrontEnd},
                         {"b.mlir", returning(after), &mlirFrontEnd})
      .steps.front();
}

} // namespace

TEST_CASE("a step has both sides, or says why not") {
  auto side = std::make_shared<const Function>();
  CHECK(Sides::of(side, side).kind() == Sides::Unchanged);
  CHECK(Sides::of(side, std::make_shared<const Function>()).kind() == Sides::Changed);
  CHECK_THROWS_AS(Sides::of(side, nullptr), std::logic_error);
  CHECK_THROWS_AS(Sides::unreadable(""), std::logic_error);
}

TEST_CASE("a slow step leaves time for the steps after it") {
  // Whether the prime 2^63 - 25 is a product of two 32-bit numbers is too hard for a solver.
  Step slow = stepBetween("%r = arith.constant 0 : i64", R"(
    %half = arith.constant 32 : i64
    %prime = arith.constant 9223372036854775783 : i64
    %x = arith.shrui %a, %half : i64
    %y = arith.shrui %b, %half : i64
    %product = arith.muli %x, %y : i64
    %found = arith.cmpi eq, %product, %prime : i64
    %r = arith.extui %found : i1 to i64)");
  Step quick = stepBetween("%r = arith.addi %a, %b : i64", "%r = arith.subi %a, %b : i64");
  VerifyOptions options;
  options.timeoutSeconds = 4;
  options.jobs = 1;
  Report report = verify(Trace{{slow, quick}}, options);
  REQUIRE(report.steps.size() == 2);
  CHECK(report.steps[0].verdict == Verdict::Unknown);
  CHECK(report.steps[1].verdict == Verdict::Refuted);
}
