#include "verifier/product/invariant.h"

#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {
namespace {

/// Guesses about pairs of variables are made only for so many of them.
constexpr size_t fewVariables = 8;

void addOnTest(const Executor::Seen& test, const std::function<void(Term)>& add) {
  add(test.value.value);
  add(!test.value.value);
  if (!test.left.exists()) return;
  for (Type::Kind kind : {Type::UInt, Type::Int}) {
    Term a = wrap(test.left, test.type.withKind(kind));
    Term b = wrap(test.right, test.type.withKind(kind));
    add(atMost(a, b));
    add(atMost(b, a));
  }
}

} // namespace

void alignCounters(World& world, const Executors& sides, StatePair& state) {
  Facts& facts = world.facts;
  struct Counter {
    Term* value;
    Type type;
    bool isCarried;
  };
  std::array<std::vector<Counter>, 2> counters;
  for (auto [side, own, found] : llvm::zip(sides, state, counters))
    for (size_t variable : side.flow.live[own.at].set_bits()) {
      Term& value = own.values[variable].value;
      Type type = side.flow.typeOf(variable);
      // An outer loop's invariant counts on those that it does not change keeping their form.
      bool isOfOuterLoop = !side.isBefore && llvm::any_of(side.flow.loops, [&](const auto& entry) {
        const auto& [header, loop] = entry;
        return header != own.at && loop.nodes[own.at] && side.flow.live[header][variable] &&
               !llvm::is_contained(loop.carried, variable);
      });
      if (type.isInteger() && !value->operands.empty() && !facts.hasData(value) && !isOfOuterLoop)
        found.push_back(
            {&value, type, llvm::is_contained(side.flow.loops.at(own.at).carried, variable)});
    }
  for (const Counter& now : counters[ofAfter]) {
    std::vector<std::pair<Term, Term>> distances;
    for (const Counter& old : counters[ofBefore])
      if (Term gap = *now.value - *old.value; old.type == now.type &&
                                              old.isCarried == now.isCarried &&
                                              (now.isCarried || !facts.isSparing))
        distances.emplace_back(*old.value,
                               now.type.isExact() ? gap : wrap(gap, now.type.withKind(Type::Int)));
    if (llvm::any_of(distances,
                     [](const auto& each) { return each.second.constant().has_value(); }))
      continue;
    for (auto [old, distance] :
         llvm::make_range(distances.begin(),
                          distances.begin() + long(std::min(distances.size(), fewVariables)))) {
      std::optional<Wide> known = now.isCarried                   ? facts.onlyValue(distance)
                                  : facts.holds(isZero(distance)) ? std::optional<Wide>(0)
                                                                  : std::nullopt;
      if (!known) continue;
      *now.value = now.type.isExact() ? old + *known : wrap(old + *known, now.type);
      break;
    }
  }
}

Invariant::Invariant(World& world, Executors& sides, StatePair first,
                     const std::array<Induction, 2>& inductions, int ratio)
    : world(world), terms(world.terms), sides(sides), first(std::move(first)),
      inductions(inductions), ratio(ratio) {
  proposeForms();
  if (ratio == 1 && !world.facts.isSparing) learnFromFirstTrip();
  findSunkStores();
}

void Invariant::findSunkStores() {
  std::set<size_t> regions = sides[ofBefore].regionsWrittenIn(first[ofBefore].at);
  for (size_t region : sides[ofAfter].regionsWrittenIn(first[ofAfter].at)) regions.erase(region);
  std::erase_if(regions, [&](size_t region) { return world.memory.isOneSided(region); });
  if (regions.empty()) return;
  Facts::Scope scope(world.facts);
  for (const Access& access : sides[ofBefore].run(first[ofBefore], {}, Executor::Informed).accesses)
    if (access.isStore && regions.contains(access.region))
      sunkStores.try_emplace(access.region, access);
}

const std::vector<size_t>& Invariant::carriedBy(size_t side) const {
  return sides.at(side).flow.loops.at(first.at(side).at).carried;
}

void Invariant::proposeForms() {
  for (size_t side : {ofBefore, ofAfter})
    for (const auto& [variable, step] : inductions.at(side).steps)
      forms.at(side)[variable] = {{Form::Linear}};
  const Flow& after = sides[ofAfter].flow;
  std::map<size_t, Symbolic> onExit;
  if (ratio > 1) onExit = sides[ofAfter].valuesOnExit(first[ofAfter]);
  for (size_t variable : carriedBy(ofBefore)) {
    if (forms[ofBefore].contains(variable)) continue;
    Type type = sides[ofBefore].flow.typeOf(variable);
    std::vector<Form>& own = forms[ofBefore][variable];
    // The lanes of an accumulator start alike, and would take a round to tell apart.
    auto isNamesake = [&](size_t other) {
      return after.typeOf(other) == type &&
             after.variables[other].name() == sides[ofBefore].flow.variables[variable].name();
    };
    if (world.facts.isSparing && ratio == 1 &&
        llvm::count_if(carriedBy(ofAfter), isNamesake) == 1) {
      own = {{Form::Copy, *llvm::find_if(carriedBy(ofAfter), isNamesake)}};
      continue;
    }
    for (size_t other : carriedBy(ofAfter)) {
      Type from = after.typeOf(other);
      if (from == type) own.insert(own.begin(), {Form::Copy, other});
      if (from == type || from.kind != Type::UInt || type.kind != Type::UInt) continue;
      own.push_back({Form::Copy, other});
      if (from.bits < type.bits) own.push_back({Form::SignedCopy, other});
    }
    for (const auto& [other, value] : onExit)
      if (after.typeOf(other) == type) own.push_back({Form::OnExit, other});
  }
}

void Invariant::learnFromFirstTrip() {
  if (carriedBy(ofBefore).size() > fewVariables ||
      carriedBy(ofBefore).size() == inductions[ofBefore].steps.size())
    return;
  std::array<std::vector<Symbolic>, 2> next;
  for (auto [side, state, values] : llvm::zip(sides, first, next)) {
    values = side.run(state, state.at, Executor::Rough).end.values;
    if (values.empty()) return;
  }
  for (size_t side : {ofBefore, ofAfter})
    for (size_t variable : carriedBy(side)) {
      Wide most =
          std::max(next.at(side)[variable].value->max, first.at(side).values[variable].value->max);
      Type type = sides.at(side).flow.typeOf(variable);
      if (type.kind == Type::UInt && most < type.max() &&
          !inductions.at(side).steps.contains(variable))
        greatest.at(side)[variable] = most;
    }
  // AFTER may carry an operand, where BEFORE carried what is made of it.
  for (size_t variable : carriedBy(ofBefore)) {
    Term made = next[ofBefore][variable].value;
    for (size_t other : carriedBy(ofAfter)) {
      Term operand = next[ofAfter][other].value;
      if (!inductions[ofBefore].steps.contains(variable) && operand != made &&
          !operand->operands.empty() && llvm::is_contained(partsOf(std::array{made}), operand))
        forms[ofBefore][variable].push_back({Form::Derived, other, made, operand});
    }
  }
}

std::map<size_t, Symbolic> Invariant::valuesOnExit(size_t side, const StatePair& state) {
  bool isNeeded = llvm::any_of(forms.at(side), [](const auto& entry) {
    return std::ranges::count(entry.second, Form::OnExit, &Form::kind) > 0;
  });
  return isNeeded ? sides[ofAfter].valuesOnExit(state[ofAfter]) : std::map<size_t, Symbolic>();
}

Symbolic Invariant::valueOf(size_t side, size_t variable, Form form, const StatePair& state,
                            Term trips, const std::map<size_t, Symbolic>& onExit) {
  if (form.kind == Form::Linear)
    return {inductions.at(side).after(variable, trips * (side == ofBefore ? ratio : 1)),
            terms.truth(false)};
  if (form.kind == Form::OnExit) return onExit.at(form.variable);
  Symbolic copy = state[ofAfter].values[form.variable];
  if (form.kind == Form::Derived) {
    TermMap<Term> filled{{form.hole, copy.value}};
    return {world.normalForm.of(substitute(form.formula, filled)), copy.flawed};
  }
  Type from = sides[ofAfter].flow.typeOf(form.variable);
  Type type = sides[ofBefore].flow.typeOf(variable);
  if (form.kind == Form::SignedCopy) copy.value = wrap(copy.value, from.withKind(Type::Int));
  if (from != type) copy.value = wrap(copy.value, type);
  return copy;
}

bool Invariant::dropWrongForms(size_t side, const StatePair& visit, Term trips) {
  constexpr size_t mostAsked = 40;
  Scalars& scalars = world.prover.scalars;
  std::map<size_t, Symbolic> onExit = valuesOnExit(side, visit);
  std::vector<Term> claims;
  for (const auto& [variable, own] : forms.at(side)) {
    const Symbolic& actual = visit.at(side).values[variable];
    Type type = sides.at(side).flow.typeOf(variable);
    std::vector<Symbolic> values;
    for (Form form : own) values.push_back(valueOf(side, variable, form, visit, trips, onExit));
    // If some forms give the very same term, the others are not worth a question.
    bool isPlain = std::ranges::count(values, actual.value, &Symbolic::value) > 0;
    for (auto [i, value] : llvm::enumerate(values))
      claims.push_back(value.value != actual.value && (isPlain || i >= mostAsked)
                           ? terms.truth(false)
                           : refines({scalars.visible(type, value.value), value.flawed},
                                     {scalars.visible(type, actual.value), actual.flawed}));
  }
  std::vector<bool> holds = world.facts.whichHold(claims);
  bool changed = false;
  size_t next = 0;
  for (auto& [variable, own] : forms.at(side)) {
    if (own.empty()) continue;
    auto start = holds.begin() + long(next);
    if (std::count(start, start + long(own.size()), true) == 0 && !claims[next].isFalse())
      holds[next] = world.facts.provenToHold(claims[next]);
    changed |= !holds[next];
    for (Form form : std::exchange(own, {}))
      if (holds[next++]) own.push_back(form);
  }
  return changed;
}

void Invariant::applyForms(size_t side, StatePair& state, Term trips) {
  std::map<size_t, Symbolic> onExit = valuesOnExit(side, state);
  for (size_t variable : carriedBy(side)) {
    Symbolic& held = state.at(side).values[variable];
    const std::vector<Form>& own = forms.at(side)[variable];
    if (!own.empty()) {
      Symbolic value = valueOf(side, variable, own[0], state, trips, onExit);
      held = {value.value, held.flawed || value.flawed};
    } else if (Type type = sides.at(side).flow.typeOf(variable); type.isExact()) {
      // It can be outside its type only where it is poison.
      held.value = wrap(held.value, type);
    }
  }
}

void Invariant::addOnVariables(const StatePair& state, Term trips, Conditions& conditions) {
  for (size_t side : {ofBefore, ofAfter}) {
    const Flow& flow = sides.at(side).flow;
    const std::vector<Symbolic>& values = state.at(side).values;
    std::vector<size_t> data;
    for (size_t variable : carriedBy(side)) {
      conditions[{NotPoison, {side, variable}}] = !values[variable].flawed;
      if (greatest.at(side).contains(variable))
        conditions[{StaysSmall, {side, variable}}] =
            values[variable].flawed ||
            atMost(values[variable].value, terms.number(greatest.at(side).at(variable)));
      Type type = flow.typeOf(variable);
      if (!inductions.at(side).steps.contains(variable))
        data.push_back(variable);
      else if (flow.steers[variable] && !type.isExact())
        for (Type view : {type, type.withKind(Type::Int)})
          conditions[{DoesNotWrap, {side, variable, view.kind}}] =
              fitsIn(view, inductions.at(side).unwrappedAfter(
                               variable, trips * (side == ofBefore ? ratio : 1), view));
    }
    for (size_t a : data.size() <= fewVariables ? data : std::vector<size_t>()) {
      Type type = flow.typeOf(a);
      if (type.kind != Type::UInt) continue;
      Term number = wrap(values[a].value, type.withKind(Type::Int));
      for (Type narrow :
           {Type{Type::UInt, 1}, u8, i8, u16, i16, Type{Type::UInt, uint8_t(type.bits - 1)}})
        if (narrow.bits < type.bits)
          conditions[{Fits, {side, a, narrow.kind, narrow.bits}}] =
              values[a].flawed || fitsIn(narrow, number);
      for (size_t b : data)
        if (side == ofAfter && a < b && flow.typeOf(b) == type)
          conditions[{Equal, {a, b}}] =
              same(values[a].flawed, values[b].flawed) &&
              (values[a].flawed || same(values[a].value, values[b].value));
    }
  }
  for (auto [i, a] : llvm::enumerate(carriedBy(ofAfter)))
    for (auto [j, b] : llvm::enumerate(carriedBy(ofBefore)))
      if (inductions[ofBefore].steps.contains(b) && inductions[ofAfter].steps.contains(a) &&
          (i == j || carriedBy(ofBefore).size() <= fewVariables))
        conditions[{PoisonImplies, {a, b}}] =
            implies(state[ofAfter].values[a].flawed, state[ofBefore].values[b].flawed);
}

void Invariant::addOnLoads(const StatePair& state, Conditions& conditions) {
  Scalars& scalars = world.prover.scalars;
  Executor::State next = state[ofBefore];
  next.nextChoice = world.unusedChoices();
  auto seen = sides[ofBefore].run(next, {}, Executor::Informed).seen;
  if (!firstLoads) firstLoads = seen;
  for (const auto& [place, each] : seen) {
    auto [node, index] = place;
    if (!each.isLoad) {
      // Only a run with memory can tell of a test on data.
      conditions[{Test, {2, node, index, 0}}] = implies(each.guard, each.value.value);
      conditions[{Test, {2, node, index, 1}}] = implies(each.guard, !each.value.value);
      continue;
    }
    auto bitsOf = [&](Symbolic value) {
      return Symbolic{scalars.visible(each.type, value.value), value.flawed};
    };
    if (auto old = firstLoads->find(place);
        old != firstLoads->end() && old->second.left == each.left)
      conditions[{Unchanged, {node, index}}] =
          implies(each.guard, refines(bitsOf(old->second.value), bitsOf(each.value)));
    for (size_t variable : carriedBy(ofAfter))
      if (carriedBy(ofAfter).size() <= 5 * fewVariables &&
          !inductions[ofAfter].steps.contains(variable) &&
          sides[ofAfter].flow.typeOf(variable) == each.type)
        conditions[{HoldsLoad, {node, index, variable}}] = implies(
            each.guard, refines(bitsOf(state[ofAfter].values[variable]), bitsOf(each.value)));
  }
}

Invariant::Conditions Invariant::conditionsOn(const StatePair& state, Term trips) {
  Conditions conditions;
  addOnVariables(state, trips, conditions);
  const Flow::Loop& old = sides[ofBefore].flow.loops.at(first[ofBefore].at);
  if (!world.facts.isSparing || old.branchesOnLoads ||
      old.loads * ratio != sides[ofAfter].flow.loops.at(first[ofAfter].at).loads)
    addOnLoads(state, conditions);
  for (size_t side : {ofBefore, ofAfter}) {
    const Executor::State& own = state.at(side);
    for (const auto& [place, test] :
         sides.at(side).run(own, own.at, Executor::SurveyOfBranches).seen) {
      size_t number = 0;
      addOnTest(test, [&](Term condition) {
        conditions[{Test, {side, place.first, place.second, number++}}] = condition;
      });
    }
  }
  return conditions;
}

bool Invariant::admit(StatePair visit, Term trips) {
  Facts::Scope scope(world.facts);
  bool changed = false;
  for (size_t side : {ofAfter, ofBefore}) {
    changed |= dropWrongForms(side, visit, trips);
    applyForms(side, visit, trips);
  }
  std::vector<Key> keys;
  std::vector<Term> claims;
  for (const auto& [key, condition] : conditionsOn(visit, trips))
    if (!kept || kept->contains(key)) {
      keys.push_back(key);
      claims.push_back(condition);
    }
  std::set<Key> left;
  std::vector<bool> holds = world.facts.whichHold(claims);
  for (auto [i, key] : llvm::enumerate(keys))
    if (holds[i]) left.insert(key);
  return std::exchange(kept, left) != left || changed;
}

void Invariant::keepOnly(const Guesses& earlier) {
  kept = earlier.conditions;
  for (auto [own, others] : llvm::zip(forms, earlier.forms))
    for (auto& [variable, list] : own)
      std::erase_if(list, [&](Form form) {
        return !others.contains(variable) || !llvm::is_contained(others.at(variable), form);
      });
}

bool Invariant::isAmbiguous() const {
  return llvm::any_of(forms[ofBefore], [](const auto& entry) { return entry.second.size() > 1; });
}

StatePair Invariant::assumeAnyVisit(Term trips) {
  StatePair state = first;
  for (size_t side : {ofAfter, ofBefore}) {
    state.at(side) = sides.at(side).withUnknownTrip(state.at(side));
    for (size_t variable : carriedBy(side))
      if (!kept->contains({NotPoison, {side, variable}}))
        state.at(side).values[variable].flawed = terms.fresh("poison", boolType);
    for (auto [variable, most] : greatest.at(side))
      if (kept->contains({StaysSmall, {side, variable}}))
        state.at(side).values[variable].value =
            terms.call(terms.declare({"small", u64, 0, most}), {});
    applyForms(side, state, trips);
  }
  // So that what is learnt of the one is known word for word of the other.
  for (const auto& [guess, about] : *kept)
    if (guess == PoisonImplies && world.facts.isSparing) {
      Term& flawed = state[ofBefore].values[about[1]].flawed;
      flawed = flawed || state[ofAfter].values[about[0]].flawed;
    }
  bool mayFree = sides[ofAfter].flow.loops.at(first[ofAfter].at).mayFree;
  for (size_t region : sides[ofAfter].regionsWrittenIn(first[ofAfter].at))
    state[ofBefore].memory[region] = state[ofAfter].memory[region] =
        world.memory.changed(first[ofAfter].memory[region], mayFree && region == 0);
  for (size_t region : sides[ofBefore].regionsWrittenIn(first[ofBefore].at))
    if (world.memory.isOneSided(region)) state[ofBefore].memory[region] = world.memory.changed({});
  for (auto [region, store] : sunkStores) {
    store.guard = terms.fresh("stored", boolType);
    world.memory.write(state[ofBefore].memory[region], store,
                       {world.unknown("stored", store.type), terms.fresh("poison", boolType)});
  }
  for (const auto& [key, condition] : conditionsOn(state, trips))
    if (kept->contains(key)) world.facts.assume(condition);
  return state;
}

} // namespace plumb::internal::product
