#pragma once

#include "ir/expr.h"

namespace plumb::internal {

/// The constants between which an integer lies, going by types and one operator at a time. Nothing
/// cancels here, as it would in a term, since a compiler need not see that `a - a` is 0.
class ValueRanges {
public:
  struct Range {
    Wide min = 0, max = 0;
  };

  Range of(const Expr& e);

private:
  /// Before any wrapping; empty if nothing is known.
  std::optional<Range> ideal(const Expr& e);

  ExprMap<Range> done;
};

} // namespace plumb::internal
