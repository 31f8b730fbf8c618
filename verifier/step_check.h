#pragma once

#include "ir/trace.h"
#include "verifier/report.h"
#include "verifier/witness/witness.h"

namespace plumb::internal {

/// Tries the methods on one step, cheapest first, until it is proved or refuted.
StepReport checkStep(const Step& step, SolverOptions options, ProvedNests& provedNests,
                     bool keepsObligations);

} // namespace plumb::internal
