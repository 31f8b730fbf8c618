#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// Whether a body's own requirements are taken as met.
enum class OwnRequirements : uint8_t { Assume, Ignore };

/// Shows, from the hints, that the body has no undefined behaviour and leaves in each output the
/// func of that name. Its funcs must be well-formed. Throws Unproved.
void proveNestsComputeFuncs(Prover& prover, const Function& function,
                            OwnRequirements own = OwnRequirements::Assume);

} // namespace plumb::internal
