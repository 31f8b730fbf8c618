#pragma once

#include "ir/expr.h"

#include <functional>

namespace plumb::internal {

/// One lane of a vector, as a scalar. `valueOf` gives what a vector variable stands for, and `done`
/// remembers what was made for this lane.
Expr laneOf(const Expr& e, int lane, const std::function<Expr(const Expr&)>& valueOf,
            ExprMap<Expr>& done);

} // namespace plumb::internal
