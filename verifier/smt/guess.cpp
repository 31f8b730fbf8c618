#include "verifier/smt/guess.h"

#include "ir/semantics.h"
#include "verifier/smt/terms.h"

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr int guesses = 6;

class Interpretation {
public:
  explicit Interpretation(int number) : number(number) {}

  /// False if a value grows too large to go on with.
  bool evaluate(std::span<const Term> parts) {
    return std::ranges::all_of(parts, [&](Term part) {
      in.clear();
      for (Term operand : part->operands) in.push_back(values[operand]);
      Wide value = values[part] = compute(part);
      return !overflowed && -TermNode::unbounded < value && value < TermNode::unbounded;
    });
  }

  TermMap<Wide> values;

private:
  /// Early guesses give symbols small values, which requirements on sizes are likely to allow.
  Wide arbitrary(Term application) {
    uint64_t hash = uint64_t(application->value) * guesses + number;
    in.push_back(0);
    for (Wide argument : in) {
      hash = (hash + uint64_t(argument) + 1) * 0x9E3779B97F4A7C15ULL;
      hash ^= hash >> 31U;
    }
    if (application->type.isFloat())
      return fromFloat(application->type, double(hash % 2001) / 100 - 8);
    if (application->type.isBool()) return number % 2 == 0 ? 0 : hash % 2;
    Wide value = application->operands.empty() && number < guesses / 2 ? hash % 8 : hash % 251;
    return std::clamp(value, application->min, application->max);
  }

  Wide product(Wide a, Wide b) {
    overflowed |= __builtin_mul_overflow(a, b, &a);
    return a;
  }

  Wide primitive(Term term) {
    if (term->op == Op::Fma) return fusedMultiplyAdd(term->type, in[0], in[1], in[2]);
    Type operand =
        term->op == Op::Cast && !term->operand.isFloat() && in[0] > i64.max() ? u64 : term->operand;
    uint64_t bits =
        internal::compute(term->op, term->type, operand, uint64_t(in[0]), uint64_t(in.back())).bits;
    return toInteger(term->type, bits);
  }

  Wide compute(Term term) {
    switch (term->kind) {
    case TermKind::Const: return term->value;
    case TermKind::Apply: return arbitrary(term);
    case TermKind::Sum: {
      Wide sum = term->value;
      for (size_t i = 0; i < in.size(); ++i)
        overflowed |= __builtin_add_overflow(sum, product(in[i], term->coefficients[i]), &sum);
      return sum;
    }
    case TermKind::Mul: return product(in[0], in[1]);
    case TermKind::Div: return divide(in[0], in[1]);
    case TermKind::Mod: return modulo(in[0], in[1]);
    case TermKind::Min: return std::min(in[0], in[1]);
    case TermKind::Max: return std::max(in[0], in[1]);
    case TermKind::Wrap: return toInteger(term->type, fromInteger(term->type, in[0]));
    case TermKind::Ite: return in[0] != 0 ? in[1] : in[2];
    case TermKind::AtMostZero: return in[0] <= 0 ? 1 : 0;
    case TermKind::IsZero:
    case TermKind::Not: return in[0] == 0 ? 1 : 0;
    case TermKind::Same: return in[0] == in[1] ? 1 : 0;
    case TermKind::And: return std::ranges::count(in, 0) == 0 ? 1 : 0;
    case TermKind::Primitive: return primitive(term);
    }
    return 0;
  }

  int number;
  std::vector<Wide> in;
  bool overflowed = false;
};

} // namespace

std::vector<Term> partsOf(std::span<const Term> formulas) {
  TermSet seen;
  std::vector<Term> parts;
  for (std::vector<Term> pending(formulas.begin(), formulas.end()); !pending.empty();) {
    Term term = pending.back();
    pending.pop_back();
    if (!seen.insert(term).second) continue;
    parts.push_back(term);
    pending.insert(pending.end(), term->operands.begin(), term->operands.end());
  }
  std::ranges::sort(parts, {}, [](Term term) { return term->id; });
  return parts;
}

std::optional<std::vector<uint64_t>> guessModel(std::span<const Term> formulas,
                                                std::span<const Term> wanted) {
  std::vector<Term> parts = partsOf(formulas);
  for (int number = 0; number < guesses; ++number) {
    Interpretation guess(number);
    if (!guess.evaluate(parts) ||
        std::ranges::any_of(formulas, [&](Term formula) { return guess.values[formula] == 0; }) ||
        !guess.evaluate(partsOf(wanted)))
      continue;
    std::vector<uint64_t> values;
    for (Term term : wanted) values.push_back(uint64_t(guess.values[term]));
    return values;
  }
  return std::nullopt;
}

bool isNonlinear(Term formula) {
  return std::ranges::any_of(partsOf(std::array{formula}), [](Term part) {
    return part.is(TermKind::Mul) ||
           ((part.is(TermKind::Div) || part.is(TermKind::Mod)) && !part[1].is(TermKind::Const));
  });
}

} // namespace plumb::internal
