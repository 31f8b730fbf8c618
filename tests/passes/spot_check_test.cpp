#include "ir/build.h"
#include "passes/analysis/range.h"
#include "passes/analysis/spot_check.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"

using namespace plumb::test;

namespace {

Expr randomIndex(Random& random, const std::vector<Expr>& variables, int depth) {
  if (depth == 0) return random.oneIn(3) ? integer(random.between(-9, 9)) : random.pick(variables);
  Expr a = randomIndex(random, variables, depth - 1);
  Expr b = randomIndex(random, variables, random.between(0, depth - 1));
  int factor = random.between(1, 5);
  return random.pick({a + b, a - b, minimum(a, b), maximum(a, b), a * factor, a / factor,
                      a % factor, select(less(a, b), b + 1, a)});
}

} // namespace

TEST_CASE("a spot check refutes false comparisons, and says nothing of overflow or memory") {
  Expr x = Expr::variable("x");
  Expr y = Expr::variable("y");
  CHECK(exceedsSomewhere(x + 1, x));
  CHECK(exceedsSomewhere(maximum(x, y), minimum(x, y)));
  CHECK_FALSE(exceedsSomewhere(minimum(x, y), x));
  CHECK_FALSE(exceedsSomewhere(integer(INT32_MAX), integer(INT32_MAX) + 1));
  CHECK_FALSE(exceedsSomewhere(load(i32, Expr::buffer("b", i32), cast(i64, x)), x));
}

TEST_CASE("no bound on an index is exceeded at a spot") {
  std::vector variables{Expr::variable("x"), Expr::variable("y")};
  int bounded = 0;
  for (uint64_t seed : seeds(5000)) {
    Random random(seed);
    Expr a = randomIndex(random, variables, 3);
    Expr b = randomIndex(random, variables, 2);
    std::optional<Wide> most = upperBound(a - b);
    if (!most) continue;
    ++bounded;
    INFO("seed " << seed);
    REQUIRE_FALSE(exceedsSomewhere(a, b + int64_t(*most)));
  }
  CHECK(bounded > 0);
}
