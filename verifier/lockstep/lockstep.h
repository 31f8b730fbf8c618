#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// Walks two bodies together, with sizes and loop variables symbolic, and shows that they make the
/// same stores in the same order. Throws Unproved.
void proveInLockStep(Prover& prover, const Function& before, const Function& after);

} // namespace plumb::internal
