#pragma once

#include "bridges/mlir/execution.h"
#include "fuzz/findings.h"
#include "fuzz/soundness/pairs.h"
#include "verifier/report.h"

namespace plumb::internal {

/// What is being fuzzed: it says whether the second module refines the first.
using PairChecker = std::function<Report(const std::string& before, const std::string& after)>;
/// As `plumb equiv`, with little time.
Report checkBriefly(const std::string& before, const std::string& after);

struct PairJudgement {
  /// Empty if the checker gave none.
  std::string verdict = {};
  bool ranNatively = false;
  /// Why a verdict that native runs could contradict was not put to them, or not in full.
  std::string skipped = {};
  std::optional<Finding> finding = {};
  /// Those of the finding.
  std::string inputs = {};
};

/// Checks a pair in a forked process, and holds the verdict against native runs of both sides.
PairJudgement judgePair(const MlirToolchain& toolchain, const ProgramPair& pair,
                        const PairChecker& checker);

} // namespace plumb::internal
