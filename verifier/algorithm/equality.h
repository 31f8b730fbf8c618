#pragma once

#include "ir/trace.h"
#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// Shows that the funcs of `after` give the outputs that those of `before` do, and are defined
/// wherever those are. Both lists must be well-formed. Throws Unproved.
void proveSameAlgorithm(Prover& prover, const Function& before, const Function& after);
/// The same for a step that makes partial results of reductions.
void proveFactored(Prover& prover, const Step& step);

} // namespace plumb::internal
