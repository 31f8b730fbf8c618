#pragma once

#include "fuzz/soundness/oracles.h"

namespace plumb::internal {

/// Two stages of a generated function under LLVM's passes, the later one mostly with a slip in it.
/// There is no `after` if the passes change nothing.
ProgramPair randomLlvmPair(Random& random);

/// Checks a pair in a forked process. A proof is held against native runs and against the
/// interpreter's, which also see poison and bounds; a refutation against its own reproducer.
PairJudgement judgeLlvmPair(const ProgramPair& pair, const PairChecker& checker);

} // namespace plumb::internal
