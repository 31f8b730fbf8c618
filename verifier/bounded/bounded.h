#pragma once

#include "verifier/bounded/shrink.h"

namespace plumb::internal {

struct BoundedResult {
  /// What was shown to hold for all data.
  enum Coverage : uint8_t {
    None,
    SomeSizes, ///< those in `sizes`
    EveryRun,  ///< no size or argument steers a run, so one stands for all
  };
  Coverage coverage = None;
  std::optional<Failure> failure;
  /// The suspicion that led to the failure, if one did.
  std::optional<size_t> suspicion;
  std::vector<std::string> sizes;
  /// Why it is unknown, or what else was left undone.
  std::string reason;
  /// What the user might try about that.
  std::string advice;
  bool neverDefined = false;
  /// Beyond the prover's.
  int queries = 0;
};

enum class BoundedGoal : uint8_t {
  QuickSearch, ///< only a few samples, which cover nothing
  Samples,     ///< the same, with all but the longest
  Verdict,
};

/// Runs both sides at chosen shapes: on samples, to refute, and then on all data. The smallest
/// shapes at which `suspicions` hold come first.
BoundedResult checkBounded(Prover& prover, const Step& step, const std::vector<Term>& suspicions,
                           BoundedGoal goal);

} // namespace plumb::internal
