#pragma once

#include "driver/gate/baseline.h"
#include "driver/gate/cache.h"
#include "verifier/verifier.h"

namespace plumb::internal {

struct GateOptions {
  Bugs bugs;
  MlirPasses passes;
  /// Its time limit is for each case, and its jobs are cases.
  VerifyOptions verifying;
  /// The worst verdict that passes.
  Verdict required = Verdict::Bounded;
  std::optional<Baseline> baseline = {};
  std::optional<ReportCache> cache = {};
  std::optional<HalideCompiler> halide = {};
  /// What they do is no part of a cache's key, so they go without one.
  AddedPasses added = {};
  /// For all cases together.
  Deadline deadline = {};
  LlvmPasses optimizer = {};
};

struct CaseResult {
  GateCase checked;
  /// As `plumb check --json` prints it; with `error`, if that would have refused the case.
  std::string report;
  CaseOutcome outcome;
  CaseFailure failure = {};
  bool isCached = false;
  /// Whether the time for all cases ran out before this one was decided.
  bool isUnfinished = false;
  double seconds = 0;

  [[nodiscard]] std::string name() const { return checked.file + checked.suffix(); }
};

/// Of a case for which no time was left.
CaseResult unfinishedResult(const GateCase& checked, const GateOptions& options);

/// `done` is given each result as it comes, with its case's number, from any thread.
void runGate(std::span<const GateCase> cases, const GateOptions& options,
             const std::function<void(size_t, const CaseResult&)>& done);

} // namespace plumb::internal
