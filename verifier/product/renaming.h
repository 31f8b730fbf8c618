#pragma once

#include "ir/graph.h"

namespace plumb::internal::product {

/// Whether AFTER is BEFORE with other variables, and claims nothing more. Each function has its
/// graph's parameters.
bool isSameButForNames(const Graph& before, const Function& was, const Graph& after,
                       const Function& is);

} // namespace plumb::internal::product
