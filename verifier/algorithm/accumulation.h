#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// The operator, if the update's value is its own element combined with other things by one that is
/// associative and commutative.
std::optional<Op> accumulatorOf(const Func& func, const Stage& stage);

} // namespace plumb::internal
