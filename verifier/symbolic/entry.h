#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// What the outermost block of a body asks of the arguments, as far as it reads no memory.
struct EntryConditions {
  /// Otherwise the run is refused.
  Term required;
  /// Otherwise the run is undefined.
  Term assumed;
};

EntryConditions entryConditionsOf(Prover& prover, const Function& function);

} // namespace plumb::internal
