#pragma once

#include "verifier/smt/terms.h"

#include <map>

namespace plumb::internal {

/// What the IR's operators mean on terms; ir/semantics.h says the same of concrete scalars. An
/// integer is its value, so `i32` and `i64` arithmetic simply does not overflow.
class Scalars {
public:
  /// `keepsNaNBits` is as in LanguageRules.
  explicit Scalars(Terms& terms, bool keepsNaNBits = false)
      : terms(terms), keepsNaNBits(keepsNaNBits) {}

  Term constant(Type type, uint64_t bits);
  /// The type of the symbols that stand for unknown values of `type`; and the value of one. A
  /// solver's floats have only one NaN, so where its bits matter, they are what is unknown.
  [[nodiscard]] Type symbolType(Type type) const {
    return keepsNaNBits && type.isFloat() ? type.withKind(Type::UInt) : type;
  }
  Term fromSymbol(Type type, Term symbol);
  /// What later operators can see of a value: it, or a float's bits.
  Term visible(Type type, Term value) { return symbolType(type) == type ? value : bitsOf(value); }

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

  Term bitsOf(Term value);

  Terms& terms;
  bool keepsNaNBits;
  /// Both ways between floats and their bits.
  TermMap<Term> floatBits;
  std::map<std::pair<uint32_t, Type::Kind>, Term> floatsByBits;
  /// By precision: the bits of any NaN that arithmetic gives.
  std::map<int, Term> computedNaNs;
  /// For a truncated remainder: when it is negative. It lets a corrected quotient cancel.
  TermMap<Term> negativeWhen;
  std::unordered_map<int, Term> laneSymbols;
};

} // namespace plumb::internal
