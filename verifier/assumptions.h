#pragma once

#include "ir/trace.h"

namespace plumb::internal {

bool usesExactArithmetic(const Function& function);

/// What the verdicts on this trace take for granted. docs/verdicts.md explains each.
std::vector<std::string> assumptionsOf(const Trace& trace, bool alias);

} // namespace plumb::internal
