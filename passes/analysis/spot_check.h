#pragma once

#include "ir/expr.h"

namespace plumb::internal {

/// Whether `a > b` for one of a few fixed choices of their variables. Both are `i32` or `i64`.
/// Finding that out is far cheaper than failing to prove `a <= b`.
bool exceedsSomewhere(const Expr& a, const Expr& b);

} // namespace plumb::internal
