#pragma once

#include "verifier/overlap.h"

namespace plumb::internal {

/// What the verdicts on this trace take for granted. docs/verdicts.md explains each.
std::vector<std::string> assumptionsOf(const Trace& trace, Aliasing aliasing);

} // namespace plumb::internal
