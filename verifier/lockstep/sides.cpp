#include "verifier/lockstep/sides.h"

#include "ir/error.h"

#include <algorithm>

namespace plumb::internal {

Term reinterpreted(Scalars& scalars, Term value, Type stored, Type read) {
  if (stored == read) return value;
  // Reading a NaN as a float loses its payload.
  if (read.bits < stored.bits || read.isFloat() || stored.isFloat())
    throw Unproved{concat("memory that holds ", stored.str(), " is used as ", read.str())};
  return scalars.apply(Op::Cast, read, stored, value, value);
}

void BeforeWalker::startEpoch() {
  loads.clear();
  recent.clear();
  std::erase_if(memory, [&](const auto& entry) {
    return prover.overlap.any() || !std::get<0>(entry.first)->readOnly;
  });
}

void BeforeWalker::leaveLoop() {
  leave();
  exact.resize(std::min(exact.size(), depth + 1));
}

void BeforeWalker::definedOnlyIf(Term condition, const std::string& /*claim*/) {
  prover.assume(condition);
}

/// That an index is in bounds shows that what is computed from it does not overflow.
void BeforeWalker::located(const Place& place) {
  const SymbolicStorage& storage = place.storage();
  if (function.rules.overflow == Overflow::AssumedAbsent || place.handle.shift.exists()) return;
  TermBox box;
  if (storage.kind == SymbolicStorage::Argument && !place.isFlat())
    box = boxOf(prover.arguments[storage.parameter]);
  else if (storage.kind == SymbolicStorage::Flat && storage.extents.size() == 1 &&
           place.type() == storage.buffer.type())
    box = {{terms.number(0), storage.extents[0] - 1}};
  prover.assume(implies(place.active, contains(terms, box, place.indices)));
}

Symbolic BeforeWalker::access(const Expr& e) {
  Place place = placeOf(e);
  auto [functions, added] =
      memory.try_emplace({&place.storage(), e.type().kind, e.type().bits, place.isFlat()});
  const std::string& name = place.storage().buffer.name();
  if (added)
    functions->second = {terms.declare(name, prover.scalars.symbolType(place.type())),
                         terms.declare(name + ".unset", boolType)};
  std::vector<Term> where = place.indices;
  if (place.isFlat())
    where[0] = place.handle.shift.exists() ? where[0] * place.type().bytes() + place.handle.shift
                                           : where[0] * place.type().bytes();
  loads.push_back(
      {place, prover.scalars.fromSymbol(place.type(), terms.call(functions->second.first, where)),
       place.storage().readOnly ? terms.truth(false)
                                : terms.call(functions->second.second, where)});
  return {loads.back().value, !place.mask || loads.back().uninitialised};
}

Term BeforeWalker::exactResult(const Expr& e, Symbolic result) {
  Term value = result.value;
  // Arithmetic on a flawed value says nothing of overflow.
  Term computed = guard() && !result.flawed;
  Term wrapped = wrap(value, e.type().element());
  if (wrapped == value) return value;
  exact.resize(depth + 1);
  Exact& known = exact.back()[wrapped];
  if (!known.guard.exists() || !known.guard.isTrue()) known = {value, computed};
  recent.emplace_back(wrapped, Exact{value, computed});
  // A quotient is no sum, so its emitted form does not wrap to the same term.
  if (e.is(Op::Div) && value.is(TermKind::Div) && value[1]->min < 0 && lanes() == 1)
    prover.assume(implies(computed, atMost(value, terms.number(e.type().max()))));
  return value;
}

Term BeforeWalker::unwrapped(Term wrapped, Term guard) {
  for (const TermMap<Exact>& level : exact)
    if (auto found = level.find(wrapped);
        found != level.end() && implies(guard, found->second.guard).isTrue())
      return found->second.value;
  constexpr int mostTried = 24;
  int tried = 0;
  for (const auto& [form, known] : recent) {
    if (!wrapped.is(TermKind::Wrap) || !form.is(TermKind::Wrap) || form->type != wrapped->type)
      continue;
    Term equal = sameIndex(form[0], wrapped[0]);
    if (!equal.isFalse() && ++tried <= mostTried &&
        prover.holds(implies(guard, known.guard && equal)))
      return known.value;
  }
  return wrapped;
}

Term AfterWalker::exactResult(const Expr& e, Symbolic result) {
  return e.is(Op::Cast) ? before.unwrapped(result.value, guard() && !result.flawed) : result.value;
}

/// Strides are products of extents, which a solver can hardly compare unless they are one term.
Term AfterWalker::extentNamed(const Expr& variable, Term value) {
  auto old = before.namedExtents.find(variable);
  bool isSame =
      old != before.namedExtents.end() && prover.holds(implies(guard(), same(old->second, value)));
  return isSame ? old->second : value;
}

/// Passes keep loads in order, so the search starts after the last match.
const BeforeWalker::Load* AfterWalker::counterpart(const Place& place) {
  const std::vector<BeforeWalker::Load>& loads = before.loads;
  if (nextLoad >= loads.size()) nextLoad = 0;
  std::vector<std::pair<size_t, Term>> candidates;
  auto take = [&](size_t i) {
    nextLoad = i + 1;
    return &loads[i];
  };
  // One load may have become two, under masks that exclude each other.
  if (const BeforeWalker::Load* last = loads.empty() || place.mask.isTrue()
                                           ? nullptr
                                           : &loads[(nextLoad + loads.size() - 1) % loads.size()];
      last != nullptr && !last->place.isAtomic) {
    Term there = relation.samePlace(last->place, place);
    if (there.exists() && there.isTrue() && implies(place.active, last->place.active).isTrue())
      return last;
  }
  for (size_t k = 0; k < loads.size(); ++k) {
    size_t i = (nextLoad + k) % loads.size();
    const Place& other = loads[i].place;
    // Outside the update, the load could race.
    if (other.isAtomic && !place.isAtomic) continue;
    if (other.access.accessed().name() == place.access.accessed().name())
      relation.pair(other, place);
    Term there = relation.samePlace(other, place);
    if (!there.exists() || there.isFalse()) continue;
    Term goal = implies(place.active, other.active && there);
    // Once the solver has been needed, a search for the same term would likely be in vain.
    bool isLikely = there.isTrue() || (k == 0 && neededSolver);
    if (isLikely && prover.holds(goal)) return take(i);
    candidates.emplace_back(i, goal);
  }
  neededSolver = true;
  for (auto [i, goal] : candidates)
    if (prover.holds(goal)) return take(i);
  prover.require(candidates.empty() ? !place.active : candidates[0].second,
                 concat("a load of ", place.quoted(), " is one that was made before"));
  return candidates.empty() ? nullptr : take(candidates[0].first);
}

Symbolic AfterWalker::access(const Expr& e) {
  Place place = placeOf(e);
  const BeforeWalker::Load* load = counterpart(place);
  if (load == nullptr) return {terms.fresh("unread", place.type()), terms.truth(true)};
  relation.requireSafe(load->place, place);
  Term value = reinterpreted(prover.scalars, load->value, load->place.type(), place.type());
  // BEFORE did not look at the bits above its narrower type.
  if (int seen = load->place.type().bits; seen < place.type().bits)
    value = wrap(wrap(value, {Type::UInt, uint8_t(seen)}) +
                     terms.fresh("unseen", u64) * (Wide{1} << seen),
                 place.type());
  return {value, !place.mask || load->uninitialised};
}

} // namespace plumb::internal
