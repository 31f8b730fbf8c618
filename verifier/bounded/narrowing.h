#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// The width of an integer that AFTER carries from trip to trip in place of a wider one of
/// BEFORE's, if it is too wide for any run that can be interpreted to make it wrap.
std::optional<int> narrowedAccumulator(const Function& before, const Function& after);

} // namespace plumb::internal
