#pragma once

#include "passes/passes.h"

namespace plumb::internal {

/// Written out, a chain of `n` inlined stencils in two dimensions has about `n^3` terms. If that is
/// thousands, these are its funcs: each is better computed by a loop, at the innermost loop of the
/// chain's consumer. The same points are computed either way.
ExprSet longStencilChains(const Function& function, const PassContext& context);

} // namespace plumb::internal
