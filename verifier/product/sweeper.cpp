#include "verifier/product/sweeper.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StableHashing.h>

namespace plumb::internal::product {
namespace {

bool isComparison(Term term) { return term.is(TermKind::AtMostZero) || term.is(TermKind::IsZero); }
bool isSwept(Term term) {
  return isComparison(term) || (term->type.isInteger() && !term.is(TermKind::Const));
}

} // namespace

/// The unknowns are small and positive there, so that nothing wraps, and signs make no difference.
Term Sweeper::valueAt(size_t point, Term term) {
  if (term.is(TermKind::Const)) return term;
  if (auto found = values.at(point).find(term); found != values.at(point).end())
    return found->second;
  TermMap<Term> parts;
  llvm::SmallVector<llvm::stable_hash> inputs{point, uint64_t(term->value), uint64_t(term->op)};
  for (Term part : term->operands) inputs.push_back((parts[part] = valueAt(point, part))->id);
  Term value = term.is(TermKind::Apply) ? term : substitute(term, parts);
  if (uint64_t hash = llvm::stable_hash_combine(inputs); !value.is(TermKind::Const)) {
    constexpr uint64_t spread = 200;
    value = term->type.isInteger()
                ? terms.number(std::clamp<Wide>(1 + hash % spread, term->min, term->max))
            : term->type.isBool() ? terms.truth(point > 0 && hash % 2 == 1)
                                  : terms.scalar(term->type, hash % spread);
  }
  return values.at(point)[term] = value;
}

Sweeper::Fingerprint Sweeper::fingerprintOf(Term term) {
  Fingerprint all{};
  for (auto [point, own] : llvm::enumerate(all))
    own =
        valueAt(point, isComparison(term) ? term[0] : term)->id * 3 + (term.is(TermKind::IsZero) ? 2
                                                                       : isComparison(term) ? 1
                                                                                            : 0);
  return all;
}

void Sweeper::note(Term value, bool isAhead) {
  if (value.is(TermKind::Not)) value = value[0];
  if (!isSwept(value)) return;
  if (followsOrder) {
    order.push_back(value);
    facts.whenScopeEnds([this] { order.pop_back(); });
  }
  if (auto [found, isNew] = noted.try_emplace(value, isAhead); !isNew) {
    found->second &= isAhead;
    return;
  }
  std::vector<Term>& like = candidates[fingerprintOf(value)];
  like.push_back(value);
  facts.whenScopeEnds([this, value, &like] {
    noted.erase(value);
    like.pop_back();
  });
}

Term Sweeper::equalOf(Term value, Term matters) {
  Term equal = search(value, matters);
  if (next >= order.size()) return equal;
  if (!noted.contains(equal) && facts.isSoonShown(implies(matters, same(value, order[next]))))
    equal = order[next];
  if (auto found = std::find(order.begin() + long(next), order.end(), equal); found != order.end())
    next = found - order.begin() + 1;
  return equal;
}

Term Sweeper::search(Term value, Term matters) {
  constexpr size_t mostTried = 3;
  if (value.is(TermKind::Not)) return !search(value[0], matters);
  if (!isSwept(value) || value->operands.empty() || (noted.contains(value) && !noted.at(value)))
    return value;
  std::pair key(value->id, matters->id);
  if (auto found = answers.find(key); found != answers.end()) return found->second;
  // A sum is made before what clamps or widens it, and the last of those is what BEFORE goes on
  // with.
  std::vector<Term> like = candidates[fingerprintOf(value)];
  std::ranges::sort(like, {}, [&](Term other) {
    return std::tuple(noted.at(other), other->min != value->min || other->max != value->max,
                      ~other->id);
  });
  like.resize(std::min(like.size(), mostTried));
  auto equal = llvm::find_if(
      like, [&](Term other) { return facts.isSoonShown(implies(matters, same(value, other))); });
  facts.whenScopeEnds([this, key] { answers.erase(key); });
  return answers[key] = equal != like.end() ? *equal : value;
}

} // namespace plumb::internal::product
