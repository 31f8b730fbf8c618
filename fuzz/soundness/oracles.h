#pragma once

#include "bridges/mlir/execution.h"
#include "driver/front_ends.h"
#include "fuzz/findings.h"
#include "fuzz/soundness/pairs.h"
#include "verifier/report.h"

namespace plumb::internal {

/// What is being fuzzed: it says whether the second module refines the first.
using PairChecker = std::function<Report(const std::string& before, const std::string& after)>;
/// As `plumb equiv`, with little time.
PairChecker briefChecker(const FrontEnd& language);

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

/// Says in the judgement what runs of both sides make of the report. Throws Unsupported.
using VerdictTest = std::function<void(const Report&, PairJudgement&)>;
/// Checks a pair in a forked process, and tests the verdict there.
PairJudgement judgeApart(const ProgramPair& pair, const PairChecker& checker,
                         const VerdictTest& hold);

/// The same for MLIR.
PairJudgement judgePair(const MlirToolchain& toolchain, const ProgramPair& pair,
                        const PairChecker& checker);

} // namespace plumb::internal
