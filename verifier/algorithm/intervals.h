#pragma once

#include "verifier/algorithm/value_ranges.h"
#include "verifier/symbolic/evaluator.h"

namespace plumb::internal {

TermInterval hull(const TermInterval& a, const TermInterval& b);

/// Plain interval arithmetic on coordinates. It is no cleverer than a compiler must be, since what
/// it finds is what a compiler is allowed to ask for.
class Intervals final : public SymbolicEvaluator {
public:
  using SymbolicEvaluator::SymbolicEvaluator;

  void setRanges(ExprMap<TermInterval> variables);
  /// Of an `i32`. What has no bound gets the type's.
  TermInterval of(const Expr& e);
  /// Whether any compiler finds just that interval. If not, it may find a narrower one.
  [[nodiscard]] bool isExact(const Expr& e) const;

private:
  Symbolic access(const Expr& e) override;
  TermInterval compute(const Expr& e);
  TermInterval ofAnyValues(const Expr& e);
  /// The value of a float or an `i64` at each end of the one `i32` that it follows, if it follows
  /// one.
  std::optional<std::array<Term, 2>> atEnds(const Expr& e);
  [[nodiscard]] bool varies(const Expr& e) const;

  ExprMap<TermInterval> ranges, done;
  ValueRanges values;
};

} // namespace plumb::internal
