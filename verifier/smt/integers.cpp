// Integer terms in their normal form: a constant plus multiples of atoms, oldest first. Products
// are not multiplied out, so that a coordinate stays one factor of a flat index.

#include "ir/error.h"
#include "verifier/smt/terms.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <bit>

namespace plumb::internal {
namespace {

constexpr Wide unbounded = TermNode::unbounded;

Wide checked(Wide value, bool overflowed) {
  constexpr Wide largest = (Wide{1} << 126U) + (Wide{1} << 125U);
  if (overflowed || value > largest || value < -largest)
    throw Unsupported("a coefficient needs more than 127 bits");
  return value;
}
Wide plus(Wide a, Wide b) {
  bool overflowed = __builtin_add_overflow(a, b, &a);
  return checked(a, overflowed);
}
Wide times(Wide a, Wide b) {
  bool overflowed = __builtin_mul_overflow(a, b, &a);
  return checked(a, overflowed);
}
Wide magnitude(Wide a) { return a < 0 ? -a : a; }
Wide gcd(Wide a, Wide b) { return b == 0 ? magnitude(a) : b == 1 ? 1 : gcd(b, a % b); }

/// Of two ends of ranges.
Wide saturatedProduct(Wide a, Wide b) {
  Wide product = 0;
  if (__builtin_mul_overflow(a, b, &product)) return (a < 0) == (b < 0) ? unbounded : -unbounded;
  return std::clamp(product, -unbounded, unbounded);
}

/// An end that saturated on the wrong side says only that the range is far out.
Term atom(TermKind kind, std::vector<Term> operands, Wide min, Wide max) {
  Terms& terms = *operands[0]->owner;
  return terms.intern({.kind = kind,
                       .operands = std::move(operands),
                       .min = min >= unbounded ? 0 : min,
                       .max = max <= -unbounded ? 0 : max});
}

struct Polynomial {
  struct Part {
    Term atom;
    Wide coefficient;
  };
  Terms& terms;
  Wide constant = 0;
  llvm::SmallVector<Part, 8> parts = {};

  static Polynomial of(Term term) { return Polynomial{*term->owner}.add(term, 1); }

  Polynomial& add(Term term, Wide scale) {
    if (!term.is(TermKind::Const) && !term.is(TermKind::Sum)) {
      parts.push_back({term, scale});
      return *this;
    }
    constant = plus(constant, times(term->value, scale));
    for (size_t i = 0; i < term->operands.size(); ++i)
      parts.push_back({term[i], times(term->coefficients[i], scale)});
    return *this;
  }

  /// Divides the coefficients by what they share with `start`, making the first positive.
  Wide factorOut(Wide start) {
    Wide factor = start;
    for (const Part& part : parts) factor = gcd(part.coefficient, factor);
    if (parts[0].coefficient < 0) factor = -factor;
    for (Part& part : parts) part.coefficient /= factor;
    return factor;
  }

  Term term() {
    std::ranges::sort(parts, {}, [](const Part& part) { return part.atom->id; });
    TermNode node{.kind = TermKind::Sum, .value = constant};
    node.min = node.max = std::clamp(constant, -unbounded, unbounded);
    bool endless = magnitude(constant) >= unbounded;
    bool openBelow = endless;
    bool openAbove = endless;
    node.operands.reserve(parts.size());
    node.coefficients.reserve(parts.size());
    for (size_t i = 0; i < parts.size();) {
      Term part = parts[i].atom;
      Wide coefficient = 0;
      for (; i < parts.size() && parts[i].atom == part; ++i)
        coefficient = plus(coefficient, parts[i].coefficient);
      if (coefficient == 0) continue;
      node.operands.push_back(part);
      node.coefficients.push_back(coefficient);
      Wide low = saturatedProduct(coefficient, coefficient > 0 ? part->min : part->max);
      Wide high = saturatedProduct(coefficient, coefficient > 0 ? part->max : part->min);
      openBelow |= magnitude(low) == unbounded;
      openAbove |= magnitude(high) == unbounded;
      node.min += low;
      node.max += high;
    }
    if (node.operands.empty()) return terms.number(constant);
    if (constant == 0 && node.operands.size() == 1 && node.coefficients[0] == 1)
      return node.operands[0];
    node.min = openBelow || magnitude(node.min) >= unbounded ? -unbounded : node.min;
    node.max = openAbove || magnitude(node.max) >= unbounded ? unbounded : node.max;
    return terms.intern(std::move(node));
  }
};

/// `a` as `whole * k + rest`, with no multiple of `k` left in `rest`.
std::pair<Term, Term> splitMultiples(Term a, Wide k) {
  Polynomial all = Polynomial::of(a);
  Polynomial whole{all.terms, divide(all.constant, k)};
  Polynomial rest{all.terms, modulo(all.constant, k)};
  for (auto [part, coefficient] : all.parts) {
    if (coefficient % k == 0)
      whole.parts.push_back({part, coefficient / k});
    else
      rest.parts.push_back({part, coefficient});
  }
  return {whole.term(), rest.term()};
}

Wide quotientOfEnd(Wide end, Wide k) { return magnitude(end) == unbounded ? end : divide(end, k); }

/// The number nearest 0 that equals `value` modulo 2 to the `bits`.
Wide reduced(Wide value, int bits) {
  Wide period = Wide{1} << bits;
  Wide rest = value & (period - 1);
  return rest > period / 2 ? rest - period : rest;
}

Term reducedSum(Term a, int bits) {
  Polynomial sum = Polynomial::of(a);
  sum.constant = reduced(sum.constant, bits);
  for (Polynomial::Part& part : sum.parts) part.coefficient = reduced(part.coefficient, bits);
  return sum.term();
}

uint64_t keyOf(Term a, int bits, bool isSigned) {
  return uint64_t(a->id) << 8U | uint64_t(bits) << 1U | (isSigned ? 1U : 0U);
}

/// `a` without the wraps that make no difference to its low `bits`.
Term unwrap(Term a, int bits) {
  Terms& terms = *a->owner;
  if (a.is(TermKind::Apply)) return a;
  if (auto found = terms.unwrapped.find(keyOf(a, bits, false)); found != terms.unwrapped.end())
    return found->second;
  Term result = a;
  if (a.is(TermKind::Wrap) && a->type.bits >= bits) result = unwrap(a[0], bits);
  if (a.is(TermKind::Mul)) result = unwrap(a[0], bits) * unwrap(a[1], bits);
  if (a.is(TermKind::Ite)) result = ite(a[0], unwrap(a[1], bits), unwrap(a[2], bits));
  if (a.is(TermKind::Sum)) {
    Polynomial sum{terms, reduced(a->value, bits)};
    for (size_t i = 0; i < a->operands.size(); ++i) {
      Term part = unwrap(a[i], bits);
      Wide coefficient = reduced(a->coefficients[i], bits);
      if (part == a[i])
        sum.add(part, coefficient);
      else
        sum.add(reducedSum(part * coefficient, bits), 1);
    }
    result = sum.term();
  }
  return terms.unwrapped[keyOf(a, bits, false)] = reducedSum(result, bits);
}

Term extreme(TermKind kind, Term a, Term b) {
  bool least = kind == TermKind::Min;
  Term difference = a - b;
  if (difference->max <= 0 || a->max <= b->min) return least ? a : b;
  if (difference->min >= 0 || b->max <= a->min) return least ? b : a;
  if (b->id < a->id) std::swap(a, b);
  return least ? atom(kind, {a, b}, std::min(a->min, b->min), std::min(a->max, b->max))
               : atom(kind, {a, b}, std::max(a->min, b->min), std::max(a->max, b->max));
}

} // namespace

Term weightedSum(Terms& terms, Wide value, std::span<const Term> parts,
                 std::span<const Wide> coefficients) {
  Polynomial sum{terms, value};
  for (size_t i = 0; i < parts.size(); ++i) sum.add(parts[i], coefficients[i]);
  return sum.term();
}

Term operator+(Term a, Term b) { return Polynomial::of(a).add(b, 1).term(); }
Term operator-(Term a, Term b) { return Polynomial::of(a).add(b, -1).term(); }
Term operator+(Term a, Wide b) { return b == 0 ? a : Polynomial{*a->owner, b}.add(a, 1).term(); }
Term operator*(Term a, Wide b) { return b == 1 ? a : Polynomial{*a->owner}.add(a, b).term(); }

Term operator*(Term a, Term b) {
  if (a.is(TermKind::Const)) return b * a->value;
  if (b.is(TermKind::Const)) return a * b->value;
  Wide scale = 1;
  for (Term* factor : {&a, &b}) {
    Polynomial sum = Polynomial::of(*factor);
    Wide shared = sum.factorOut(sum.constant);
    sum.constant /= shared;
    *factor = sum.term();
    scale = times(scale, shared);
  }
  if (b->id < a->id) std::swap(a, b);
  auto [min, max] =
      std::minmax({saturatedProduct(a->min, b->min), saturatedProduct(a->min, b->max),
                   saturatedProduct(a->max, b->min), saturatedProduct(a->max, b->max)});
  return atom(TermKind::Mul, {a, b}, min, max) * scale;
}

Term operator/(Term a, Wide b) {
  if (b <= 1) return b == 0 ? a->owner->number(0) : b == 1 ? a : a / -b * -1;
  auto [whole, rest] = splitMultiples(a, b);
  Wide min = quotientOfEnd(rest->min, b);
  Wide max = quotientOfEnd(rest->max, b);
  if (min == max) return whole + min;
  // (g * x + c) / (g * k) is (x + c / g) / k.
  Polynomial sum = Polynomial::of(rest);
  Wide shared = b;
  for (const Polynomial::Part& part : sum.parts) shared = gcd(part.coefficient, shared);
  for (Polynomial::Part& part : sum.parts) part.coefficient /= shared;
  sum.constant /= shared;
  return whole + atom(TermKind::Div, {sum.term(), a->owner->number(b / shared)}, min, max);
}

Term operator%(Term a, Wide b) {
  b = magnitude(b);
  if (b <= 1) return a->owner->number(0);
  if (b < Wide{1} << 64U && std::has_single_bit(uint64_t(b)))
    return wrap(a, {Type::UInt, uint8_t(std::countr_zero(uint64_t(b)))});
  Term rest = splitMultiples(a, b).second;
  if (Wide quotient = quotientOfEnd(rest->min, b); quotient == quotientOfEnd(rest->max, b))
    return rest - quotient * b;
  return atom(TermKind::Mod, {rest, a->owner->number(b)}, 0, std::min(b - 1, unbounded));
}

Term operator/(Term a, Term b) {
  if (b.is(TermKind::Const)) return a / b->value;
  Wide largest = std::max(magnitude(a->min), magnitude(a->max));
  return a.isFalse()
             ? a
             : atom(TermKind::Div, {a, b}, a->min >= 0 && b->min >= 0 ? 0 : -largest, largest);
}

Term operator%(Term a, Term b) {
  if (b.is(TermKind::Const)) return a % b->value;
  Wide largest = std::max(magnitude(b->min), magnitude(b->max));
  return a.isFalse() ? a
                     : atom(TermKind::Mod, {a, b}, 0,
                            largest == unbounded ? largest : std::max<Wide>(largest - 1, 0));
}

Term minimum(Term a, Term b) { return extreme(TermKind::Min, a, b); }
Term maximum(Term a, Term b) { return extreme(TermKind::Max, a, b); }

Term wrap(Term a, Type type) {
  Terms& terms = *a->owner;
  auto fits = [&](Term t) { return type.holds(t->min) && type.holds(t->max); };
  if (a.is(TermKind::Const))
    return terms.number(modulo(a->value - type.min(), Wide{1} << type.bits) + type.min());
  Term plain = unwrap(a, type.bits);
  auto [known, added] = terms.wrapped.try_emplace(keyOf(plain, type.bits, type.isSigned()));
  Term& result = known->second;
  if (!added && result.exists() && (!result.is(TermKind::Wrap) || !fits(a))) return result;
  if (plain.is(TermKind::Const)) return result = wrap(plain, type);
  if (fits(plain) || fits(a)) return result = fits(plain) ? plain : a;
  return result = terms.intern({.kind = TermKind::Wrap,
                                .type = type.element(),
                                .operands = {plain},
                                .min = type.min(),
                                .max = type.max()});
}

Term atMost(Term a, Term b) {
  Term excess = a - b;
  if (excess.is(TermKind::Const)) return a->owner->truth(excess->value <= 0);
  if (excess->max <= 0 || excess->min > 0) return a->owner->truth(excess->max <= 0);
  Polynomial sum = Polynomial::of(excess);
  Wide factor = sum.factorOut(0);
  // With a negative factor, this is the negation of 1 - excess <= 0.
  sum.constant = -divide(factor > 0 ? -sum.constant : sum.constant - 1, magnitude(factor));
  Term test =
      a->owner->intern({.kind = TermKind::AtMostZero, .type = boolType, .operands = {sum.term()}});
  return factor > 0 ? test : !test;
}

Term isZero(Term a) {
  Terms& terms = *a->owner;
  if (a.is(TermKind::Const) || a->min > 0 || a->max < 0) return terms.truth(a.isFalse());
  Polynomial sum = Polynomial::of(a);
  Wide factor = sum.factorOut(0);
  if (sum.constant % factor != 0) return terms.truth(false);
  sum.constant /= factor;
  if (Term only = sum.parts[0].atom; sum.parts.size() == 1 && only.is(TermKind::Ite) &&
                                     only[1].is(TermKind::Const) && only[2].is(TermKind::Const))
    return ite(only[0], isZero(only[1] + sum.constant), isZero(only[2] + sum.constant));
  return terms.intern({.kind = TermKind::IsZero, .type = boolType, .operands = {sum.term()}});
}

} // namespace plumb::internal
