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

struct AllDataOptions {
  int64_t maxWork = 0;
  /// If so, the result is `NotRun` wherever it would take algebra.
  bool plainOnly = false;
  /// As in RunOptions. If there are any, to agree is to agree however they overlap; but a suspect
  /// may be no counterexample.
  std::vector<bool> overlapping = {};
};

/// Runs both sides at the trial's shape, on data that is symbolic.
AllDataResult compareOnAllData(const Comparison& sides, const Shapes& shapes, const Trial& trial,
                               const SolverOptions& options, const AllDataOptions& how);

} // namespace plumb::internal
