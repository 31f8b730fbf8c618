#include "ir/error.h"
#include "tests/support/catch.h"
#include "verifier/dataflow/isl.h"
#include "verifier/dataflow/relation.h"
#include "verifier/smt/solver.h"

using namespace plumb::internal;

TEST_CASE("an assertion that Z3 refuses gives no answer") {
  Terms terms;
  SolverOptions options;
  Solver solver(options);
  // A number is no formula. If it were dropped, the rest would be satisfiable.
  std::vector<Term> facts{terms.fresh("n", i32)};
  CHECK_THROWS_AS(solver.check(facts, terms.fresh("p", boolType), Solver::Linear), Unsupported);
}

TEST_CASE("isl stops when time runs out, whatever effort it has left") {
  std::atomic<bool> isOutOfTime = false;
  dataflow::Relation::Context context([&] { return isOutOfTime.load(); });
  dataflow::Relation next(
      isl_map_read_from_str(context.get(), "[n] -> { [i] -> [i + 1] : 0 <= i < n }"));
  CHECK_FALSE(next.then(next).isEmpty());
  isOutOfTime = true;
  auto workForEver = [&] {
    while (!next.then(next).isEmpty()) {
    }
  };
  CHECK_THROWS_AS(workForEver(), Unsupported);
}
