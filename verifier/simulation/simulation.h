#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// Shows that AFTER has the same events as BEFORE, in the same order, whatever their loops and
/// branches look like. Events are calls, stores to memory that is not small and private, and the
/// end of the run. Throws Unproved, or Unsupported.
void proveBySimulation(Prover& prover, const Function& before, const Function& after);

} // namespace plumb::internal
