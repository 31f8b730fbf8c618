#pragma once

#include "bridges/mlir/importer.h"

namespace plumb::internal {

/// Imports the current op as a call of something unknown, with its operands and results.
void callOpaque(Importer& importer, const std::string& callee);

} // namespace plumb::internal
