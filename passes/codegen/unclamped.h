#pragma once

#include "ir/expr.h"

namespace plumb::internal {

/// A vector index without its clamps.
struct Unclamped {
  Expr index;
  /// A scalar. Where it holds, no lane is clamped, so `index` is the same as the original.
  Expr isInside;

  /// Empty if it has no clamps, or its lanes might not all go one way. `lets` has the values of the
  /// vector variables that may be looked into. With `testsOneEnd`, the result is wrong.
  static std::optional<Unclamped> of(const Expr& index, const ExprMap<Expr>& lets,
                                     bool testsOneEnd);
};

} // namespace plumb::internal
