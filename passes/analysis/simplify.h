#pragma once

#include "ir/expr_memo.h"
#include "passes/analysis/range.h"

namespace plumb::internal {

/// Folds constants and puts index arithmetic in a normal form. It knows nothing of bindings, so
/// it keeps every name that matters, and it leaves arithmetic on loaded data as it was written.
Expr simplify(const Expr& e);
/// One step of `simplify`, for a node whose operands are already simplified.
Expr simplifyNode(const Expr& e);

/// The lets and loops around a place in a program.
class Surroundings {
public:
  void bind(const Let& let);
  void enter(const For& loop);
  void leave() { ranges.pop_back(); }

  /// `e` with each let that reads no memory replaced by its value, simplified.
  [[nodiscard]] Expr expand(const Expr& e) const;
  [[nodiscard]] std::optional<Wide> upperBound(const Expr& e) const;
  [[nodiscard]] std::optional<int64_t> constantValue(const Expr& e) const;
  [[nodiscard]] const LoopRanges& loops() const { return ranges; }

private:
  void setValue(const Expr& var, const Expr& value);

  /// Never unbound: a name can only be used again after it has been bound again.
  ExprMemo<Expr> values;
  mutable ExprMemo<Expr> expanded;
  LoopRanges ranges;
};

} // namespace plumb::internal
