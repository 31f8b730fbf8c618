#pragma once

#include "passes/passes.h"

namespace plumb::internal {

/// The statements that refuse a run whose buffer arguments are empty, or do not cover what `body`
/// touches. They go before it.
Block requirementsOf(const Function& function, Block& body, const PassContext& context);

} // namespace plumb::internal
