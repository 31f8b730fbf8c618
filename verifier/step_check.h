#pragma once

#include "ir/trace.h"
#include "verifier/overlap.h"
#include "verifier/report.h"
#include "verifier/witness/witness.h"

namespace plumb::internal {

/// Tries the methods on one step, cheapest first, until it is proved or refuted.
StepReport checkStep(const Step& step, SolverOptions options, Aliasing aliasing,
                     ProvedNests& provedNests, bool keepsObligations);

} // namespace plumb::internal
