#pragma once

#include "bridges/llvm/values.h"

namespace plumb::internal {

/// The one integer operation that several instructions perform, if this is the last of them; or
/// null. A solver would take seconds to find that they agree, or minutes.
Expr integerOperationOf(const llvm::Instruction& last, ValueLifter& values);

} // namespace plumb::internal
