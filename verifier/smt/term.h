#pragma once

#include "ir/expr.h"

#include <functional>

/// Formulas over unbounded integers, booleans and floats. They are hash-consed, and put in a normal
/// form as they are built, so most obligations are settled before a solver sees them. None of this
/// is shared with the passes: a shared mistake would cancel out.
namespace plumb::internal {

enum class TermKind : uint8_t {
  Const,
  Apply, ///< of the uninterpreted function number `value`; a symbol if it has no operands
  Sum,   ///< `value` plus each operand times its coefficient
  Mul,
  Div,
  Mod,
  Min,
  Max,
  Wrap, ///< the operand, reduced to the range of `type`
  Ite,
  AtMostZero,
  IsZero,
  Same, ///< of two floats or two booleans; NaN is itself, and -0 is not +0
  Not,
  And,
  Primitive, ///< the IR's `op`, on an `operand`: floats, and bit operations on unsigned values
};

class Terms;
struct TermNode;

class Term {
public:
  Term() = default;
  explicit Term(const TermNode* node) : node(node) {}

  /// There is no conversion to bool, since `!` and `&&` build formulas.
  [[nodiscard]] bool exists() const { return node != nullptr; }
  bool operator==(const Term&) const = default;
  const TermNode* operator->() const { return node; }
  Term operator[](size_t i) const;

  [[nodiscard]] bool is(TermKind kind) const;
  /// An integer's value, a boolean's as 0 or 1, or a float's bits.
  [[nodiscard]] std::optional<Wide> constant() const;
  [[nodiscard]] bool isTrue() const { return constant() == 1; }
  [[nodiscard]] bool isFalse() const { return constant() == 0; }

private:
  const TermNode* node = nullptr;
};

struct TermNode {
  /// A range that ends here, or at its negation, does not end.
  static constexpr Wide unbounded = Wide{1} << 100U;

  TermKind kind = TermKind::Const;
  Op op = Op::Const;
  /// For most integers, `type` says only that they are integers.
  Type type, operand;
  uint32_t id = 0;
  Wide value = 0;
  std::vector<Term> operands;
  std::vector<Wide> coefficients;
  /// What an integer can be, whatever the symbols are.
  Wide min = -unbounded, max = unbounded;
  Terms* owner = nullptr;
};

inline Term Term::operator[](size_t i) const { return node->operands[i]; }
inline bool Term::is(TermKind kind) const { return node->kind == kind; }
inline std::optional<Wide> Term::constant() const {
  return is(TermKind::Const) ? std::optional(node->value) : std::nullopt;
}

struct TermHash {
  size_t operator()(Term term) const { return term->id; }
};
template <class T> using TermMap = std::unordered_map<Term, T, TermHash>;
using TermSet = std::unordered_set<Term, TermHash>;

// Integers (integers.cpp). Division is Euclidean, and gives 0 for a zero divisor.
Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator*(Term a, Term b);
Term operator+(Term a, Wide b);
Term operator*(Term a, Wide b);
inline Term operator-(Term a, Wide b) { return a + -b; }
Term operator/(Term a, Term b);
Term operator%(Term a, Term b);
Term operator/(Term a, Wide b);
Term operator%(Term a, Wide b);
Term minimum(Term a, Term b);
Term maximum(Term a, Term b);
Term wrap(Term a, Type type);
Term atMost(Term a, Term b);
inline Term less(Term a, Term b) { return atMost(a + 1, b); }
Term isZero(Term a);
/// `value` plus each term times its coefficient.
Term weightedSum(Terms& terms, Wide value, std::span<const Term> parts,
                 std::span<const Wide> coefficients);

/// Means `same(a, b)`, in a form that is easier to prove of flat indices (products.cpp).
Term sameIndex(Term a, Term b);

// Logic (logic.cpp).
Term operator!(Term a);
Term allOf(Terms& terms, std::span<const Term> conditions);
Term operator&&(Term a, Term b);
inline Term operator||(Term a, Term b) { return !(!a && !b); }
inline Term implies(Term a, Term b) { return !(a && !b); }
Term ite(Term condition, Term a, Term b);
/// Of two terms of one sort.
Term same(Term a, Term b);
/// Of two lists of one length.
Term same(Terms& terms, std::span<const Term> a, std::span<const Term> b);

/// Replaces symbols, all at once. `replacements` also remembers what has been done.
Term substitute(Term term, TermMap<Term>& replacements);

} // namespace plumb::internal
