#pragma once

#include "ir/expr.h"

namespace plumb::internal {

/// The operator as it is written: `+`, `min`.
const char* spelling(Op op);

/// Throws TypeError unless `op` makes a `type` of these operands. Every node passes through
/// here, so an ill-typed expression cannot exist.
void checkOperands(Op op, Type type, std::span<const Expr> operands);

} // namespace plumb::internal
