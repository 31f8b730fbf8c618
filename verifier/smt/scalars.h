#pragma once

#include "verifier/smt/terms.h"

namespace plumb::internal {

/// What the IR's operators mean on terms; ir/semantics.h says the same of concrete scalars. An
/// integer is its value, so `i32` and `i64` arithmetic simply does not overflow.
class Scalars {
public:
  explicit Scalars(Terms& terms) : terms(terms) {}

  /// The value where it is not poison. For a unary operator, `b` repeats `a`.
  Term apply(Op op, Type result, Type operand, Term a, Term b);
  Term fusedMultiplyAdd(Type type, Term a, Term b, Term c) {
    return primitive(Op::Fma, type, type, {a, b, c});
  }
  Term select(Type type, Term condition, Term a, Term b);
  Term convert(Type to, Type from, Term a);
  /// Any one lane of a vector with this many.
  Term lane(int lanes);

private:
  Term onIntegers(Op op, Type type, Term a, Term b);
  Term onFloats(Op op, Type type, Term a, Term b);
  Term bitwise(Op op, Type type, Term a, Term b);
  Term shift(Op op, Type type, Term a, Term amount);
  Term truncating(Op op, Type type, Term a, Term b);
  Term primitive(Op op, Type result, Type operand, std::vector<Term> operands);

  Terms& terms;
  /// For a truncated remainder: when it is negative. It lets a corrected quotient cancel.
  TermMap<Term> negativeWhen;
  std::unordered_map<int, Term> laneSymbols;
};

} // namespace plumb::internal
