#pragma once

#include "passes/passes.h"

#include <functional>

namespace plumb::internal {

/// The statements that refuse a run whose buffer arguments are empty, or do not cover what `body`
/// touches. They go before it.
/// `widened` gives other loops that touch at least as much, or none. Where a piece moves and
/// changes size at once, its tails' bounds lose sight of that, and those loops' are the tighter.
Block requirementsOf(const Function& function, Block& body, const PassContext& context,
                     const std::function<Block()>& widened);

} // namespace plumb::internal
