#pragma once

#include "ir/trace.h"
#include "verifier/difference.h"

namespace plumb::internal {

/// What is wrong with a step without running it: a broken scope, or a broken contract.
std::optional<Difference> findStaticFault(const Step& step);

} // namespace plumb::internal
