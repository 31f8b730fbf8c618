#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// The width of an integer that AFTER carries from trip to trip in place of a wider one of
/// BEFORE's.
std::optional<int> narrowedAccumulator(const Function& before, const Function& after);
/// The same for a conversion or a mask that only AFTER has, and that no long run would overflow.
std::optional<int> narrowedValue(const Function& before, const Function& after);

} // namespace plumb::internal
