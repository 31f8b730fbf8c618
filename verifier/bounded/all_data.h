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
  /// If they agree: how far into the arguments each side goes.
  std::vector<Outcome::Reach> reachBefore = {}, reachAfter = {};
};

/// Runs both sides at the trial's shape, on data that is symbolic. If `plainOnly`, it is `NotRun`
/// wherever it would take algebra.
AllDataResult compareOnAllData(const Comparison& sides, const Shapes& shapes, const Trial& trial,
                               const SolverOptions& options, int64_t maxWork,
                               bool plainOnly = false);

} // namespace plumb::internal
