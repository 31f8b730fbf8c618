#include "verifier/smt/terms.h"

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

/// A longer conjunction stays whole inside another, or a growing one would be copied at each step.
constexpr size_t longestOpened = 64;

bool olderThan(Term a, Term b) { return a->id < b->id; }

} // namespace

Term operator!(Term a) {
  if (a.is(TermKind::Const)) return a->owner->truth(a.isFalse());
  return a.is(TermKind::Not)
             ? a[0]
             : a->owner->intern({.kind = TermKind::Not, .type = boolType, .operands = {a}});
}

Term allOf(Terms& terms, std::span<const Term> conditions) {
  std::vector<Term> parts;
  for (Term condition : conditions) {
    if (condition.isFalse()) return condition;
    if (condition.is(TermKind::And) && condition->operands.size() <= longestOpened)
      parts.insert(parts.end(), condition->operands.begin(), condition->operands.end());
    else if (!condition.isTrue())
      parts.push_back(condition);
  }
  std::ranges::sort(parts, olderThan);
  parts.erase(std::ranges::unique(parts).begin(), parts.end());
  auto has = [&](Term part) { return std::ranges::binary_search(parts, part, olderThan); };
  for (Term part : parts)
    if (part.is(TermKind::Not) && (has(part[0]) || (part[0].is(TermKind::And) &&
                                                    std::ranges::all_of(part[0]->operands, has))))
      return terms.truth(false);
  if (parts.size() <= 1) return parts.empty() ? terms.truth(true) : parts[0];
  return terms.intern({.kind = TermKind::And, .type = boolType, .operands = std::move(parts)});
}

Term operator&&(Term a, Term b) {
  if (a == b || b.isTrue()) return a;
  return a.isTrue() ? b : allOf(*a->owner, std::array{a, b});
}

Term ite(Term condition, Term a, Term b) {
  if (condition.is(TermKind::Const) || a == b) return condition.isFalse() ? b : a;
  if (condition.is(TermKind::Not)) return ite(condition[0], b, a);
  if (a.is(TermKind::Ite) && a[0] == condition) return ite(condition, a[1], b);
  if (b.is(TermKind::Ite) && b[0] == condition) return ite(condition, a, b[2]);
  if (a.is(TermKind::Not) && a[0] == condition) a = a->owner->truth(false);
  if (b == condition) b = b->owner->truth(false);
  if (a->type.isBool() && a.is(TermKind::Const))
    return a.isTrue() ? condition || b : !condition && b;
  if (a->type.isBool() && b.is(TermKind::Const))
    return b.isTrue() ? !condition || a : condition && a;
  return a->owner->intern({.kind = TermKind::Ite,
                           .type = a->type.isInteger() ? i32 : a->type,
                           .operands = {condition, a, b},
                           .min = std::min(a->min, b->min),
                           .max = std::max(a->max, b->max)});
}

Term same(Term a, Term b) {
  Terms& terms = *a->owner;
  if (a == b || (a.is(TermKind::Const) && b.is(TermKind::Const))) return terms.truth(a == b);
  if (a->type.isInteger()) return isZero(a - b);
  if (olderThan(b, a)) std::swap(a, b);
  if (a->type.isBool() && a.is(TermKind::Const)) return a.isTrue() ? b : !b;
  if (a->type.isBool() && b.is(TermKind::Const)) return b.isTrue() ? a : !a;
  return terms.intern({.kind = TermKind::Same, .type = boolType, .operands = {a, b}});
}

Term same(Terms& terms, std::span<const Term> a, std::span<const Term> b) {
  Term all = terms.truth(true);
  for (size_t i = 0; i < a.size(); ++i) all = all && same(a[i], b[i]);
  return all;
}

} // namespace plumb::internal
