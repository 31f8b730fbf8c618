#pragma once

#include "verifier/bounded/comparison.h"

namespace plumb::internal {

struct AllDataResult {
  enum Kind : uint8_t {
    Agree,
    NeverDefined, ///< BEFORE is undefined, or refuses, whatever the data is
    Suspect,      ///< `inputs` may be a counterexample
    Undecided,    ///< the solver gave up
    NotRun,       ///< for the reason in `obstacle`
  };
  Kind kind = NotRun;
  Inputs inputs = {};
  std::string obstacle = {};
  int64_t work = 0;
  int queries = 0;
};

/// Runs both sides at the trial's shape, on data that is symbolic.
AllDataResult compareOnAllData(const Comparison& sides, const Shapes& shapes, const Trial& trial,
                               const SolverOptions& options, int64_t maxWork);

} // namespace plumb::internal
