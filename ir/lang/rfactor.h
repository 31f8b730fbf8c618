#pragma once

#include "ir/lang/schedule.h"

namespace plumb::internal {

/// The operator that joins two partial results of an update, if its steps can run in any order: it
/// is exact, associative and commutative, and folds in values that do not depend on the func.
std::optional<Op> combinerOf(const Func& func, const Stage& update);

/// A loop of a reduction, and the variable that takes its place in the intermediate func.
struct FactoredLoop {
  std::string loop, variable;
};

/// Returns a func called `name` that reduces over the update's other loops, and makes the update
/// reduce that func over the factored ones. The update must have a combiner; `splits` are those of
/// its schedule.
Func factorReduction(Func& func, size_t stage, std::span<const Split> splits,
                     std::span<const FactoredLoop> factored, const std::string& name);

} // namespace plumb::internal
