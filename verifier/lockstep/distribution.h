#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// A program that means what `function` does, in which stages that share loops but no memory have
/// loops of their own, and stand in the order that they have in `model`. Empty if there are none.
std::optional<Function> withSharedLoopsApart(const Function& function, const Function& model);

} // namespace plumb::internal
