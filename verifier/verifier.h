#pragma once

#include "ir/trace.h"
#include "verifier/overlap.h"
#include "verifier/report.h"

#include <atomic>

namespace plumb::internal {

struct VerifyOptions {
  /// For the whole trace. Each step gets its share before any gets more, and those that are not
  /// done in the end are `unknown`. 0 is no limit.
  double timeoutSeconds = 0;
  /// How many steps are checked at once.
  int jobs = 1;
  /// Whether an obligation that comes up again is answered from memory.
  bool cache = true;
  Aliasing aliasing = Aliasing::AsStated;
  /// Given each query as SMT-LIB, with a file name for it, from any thread.
  std::function<void(const std::string& name, const std::string& text)> dumpQuery = {};
  /// Called as each step is done, one call at a time.
  std::function<void(size_t done, size_t total, const StepReport&)> progress = {};
  /// The same, with the step's place in the trace.
  std::function<void(size_t step, const StepReport&)> stepDone = {};
  bool keepsObligations = false;
  /// Once this is set, time has run out.
  const std::atomic<bool>* cancelled = nullptr;
  /// Whether the steps after a refuted one are checked too.
  bool goesOnAfterRefuting = false;
};

/// Checks that each step's AFTER refines its BEFORE. Every BEFORE must be well-formed, or be the
/// AFTER of an earlier step.
Report verify(const Trace& trace, const VerifyOptions& options = {});

} // namespace plumb::internal
