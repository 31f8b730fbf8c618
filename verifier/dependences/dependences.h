#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// For affine loop nests in any order, with no hints: shows that each value is computed from the
/// same values, that each observed element has a last writer that agrees, and that AFTER neither
/// races nor leaves its bounds. Throws Unproved or Unsupported.
void proveByDependences(Prover& prover, const Function& before, const Function& after);

} // namespace plumb::internal
