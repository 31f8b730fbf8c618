#pragma once

#include "ir/expr.h"

namespace plumb::internal {

/// A vector index in which each lane is `step` further on than the one `period` lanes before it.
struct LanePattern {
  int period = 1;
  int64_t step = 0;
  /// The indices of the first `period` lanes.
  std::vector<Expr> starts;

  /// With a period of 1, 2 or 4. `lets` has the values of the vector variables that may be looked
  /// into.
  static std::optional<LanePattern> of(const Expr& index, const ExprMap<Expr>& lets);
};

} // namespace plumb::internal
