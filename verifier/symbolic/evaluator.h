#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// A scalar, or any one lane of a vector. Where `flawed` holds, nothing is known of it.
struct Symbolic {
  Term value, flawed;
};

/// Wherever `before` is sound, `after` is too, and is the same.
Term refines(const Symbolic& after, const Symbolic& before);

/// Turns one side's expressions into terms. Each method says what memory holds.
class SymbolicEvaluator {
public:
  /// The function's parameters are bound to the prover's arguments.
  SymbolicEvaluator(Prover& prover, const Function& function);
  virtual ~SymbolicEvaluator() = default;

  Symbolic evaluate(const Expr& e);
  void bind(const Expr& variable, Symbolic value);
  void bind(const Expr& variable, Term value) { bind(variable, sound(value)); }
  [[nodiscard]] Symbolic sound(Term value) const { return {value, never}; }

protected:
  /// By default, each throws Unproved.
  virtual Symbolic access(const Expr& e);
  virtual Term address(const Expr& buffer);
  /// Sees each `i32` or `i64` result, and may give an equal term for it.
  virtual Term exactResult(const Expr& /*e*/, Symbolic result) { return result.value; }
  /// The value of arithmetic whose overflow is not assumed absent, given its unbounded one.
  virtual Symbolic overflowing(Symbolic exact, Type type, Overflow overflow);
  /// Call when memory, or the condition under which it is read, has changed.
  void forgetShared() { shared.clear(); }
  /// Evaluates `e` with other values for `names`, and then goes on as before.
  Symbolic evaluateAt(const Expr& e, std::span<const Expr> names, std::span<const Term> values);

  Prover& prover;
  Terms& terms;
  const Function& function;

private:
  Symbolic compute(const Expr& e);

  Term never;
  ExprMap<Symbolic> variables, shared;
};

Term fitsIn(Type type, Term value);
/// That a loop over these bounds has no more trips than every proof assumes.
Term hasFewTrips(Term begin, Term end);

/// A symbol for a loop's variable, which starts no lower than `begin` and stays below `end`. A
/// narrow range lets wrapping arithmetic on it fold.
Term loopSymbol(Terms& terms, const Expr& variable, Wide begin, Wide end);

/// Both ends are included.
struct TermInterval {
  Term min, max;
  [[nodiscard]] Term contains(Term x) const { return atMost(min, x) && atMost(x, max); }
  bool operator==(const TermInterval&) const = default;
};
using TermBox = std::vector<TermInterval>;

Term contains(Terms& terms, const TermBox& box, std::span<const Term> point);
TermBox boxOf(const SymbolicArgument& argument);

} // namespace plumb::internal
