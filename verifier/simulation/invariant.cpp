#include "verifier/simulation/invariant.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {
namespace {

Term inType(Type type, Term value) { return type.isInteger() ? wrap(value, type) : value; }

Term fits(const Invariant::Value& value, Term witness) {
  return value.isOpen || same(value.term, inType(value.type, witness));
}

} // namespace

Term Invariant::symbolFor(size_t place) const {
  const std::optional<size_t>& own = classOf[place];
  return own ? inType(first[place].type, classes[*own].symbol) : Term();
}

Term Invariant::witness(std::span<const size_t> members, const std::vector<Value>& visit) {
  Type type = visit[members[0]].type;
  Term value;
  for (size_t member : llvm::reverse(members)) {
    Term own = inType(type, visit[member].term);
    value = value.exists() ? ite(visit[member].isOpen, value, own) : own;
  }
  return value;
}

Term Invariant::areEqual(std::span<const size_t> members, const std::vector<Value>& visit) const {
  Term all = terms.truth(true);
  for (size_t member : members) all = all && fits(visit[member], witness(members, visit));
  return all;
}

bool Invariant::split(const std::vector<Value>& visit, const Judge& holds) {
  // Each is a class that came apart, or all the values that changed for the first time.
  std::vector<std::vector<size_t>> loose(1);
  for (auto [place, value] : llvm::enumerate(visit))
    if (!classOf[place] && !holds(value.isOpen || same(value.term, first[place].term)))
      loose[0].push_back(place);
  for (size_t place : loose[0])
    if (Type type = first[place].type; type.isInteger())
      steps[place] = wrap(visit[place].term - first[place].term, type.withKind(Type::Int));
  std::erase_if(classes, [&](const Class& each) {
    if (holds(areEqual(each.members, visit))) return false;
    loose.push_back(each.members);
    return true;
  });
  if (loose.size() == 1 && loose[0].empty()) return false;

  for (std::vector<size_t>& places : loose) {
    std::ranges::sort(places, {}, [&](size_t i) { return std::pair(-first[i].type.bits, i); });
    size_t start = classes.size();
    for (size_t place : places) {
      auto mayJoin = [&](const Class& other) {
        Type type = first[other.members[0]].type;
        if (type != first[place].type && !(type.isInteger() && first[place].type.isInteger()))
          return false;
        std::vector<size_t> members = other.members;
        members.push_back(place);
        return atFirst(areEqual(members, first)) && holds(areEqual(members, visit));
      };
      auto found = std::find_if(classes.begin() + long(start), classes.end(), mayJoin);
      if (found != classes.end()) {
        found->members.push_back(place);
        continue;
      }
      classes.push_back({{}, {place}});
      if (!atFirst(areEqual({&place, 1}, first)) || !holds(areEqual({&place, 1}, visit)))
        throw Unproved{"a loop carries a number that may not fit its type"};
    }
  }

  std::vector<Term> candidates;
  for (auto [number, each] : llvm::enumerate(classes)) {
    Type type = first[each.members[0]].type;
    each.symbol = terms.fresh("carried", type);
    for (size_t member : each.members) classOf[member] = number;
    if (Term start = witness(each.members, first); type.isInteger())
      candidates.insert(candidates.end(), {atMost(start, each.symbol), atMost(each.symbol, start)});
  }
  facts.clear();
  propose(std::move(candidates));
  propose(progressions());
  return true;
}

std::vector<Term> Invariant::progressions() const {
  std::vector<Term> candidates;
  auto stepOf = [&](const Class& each) {
    auto found = steps.find(each.members[0]);
    return found != steps.end() ? found->second : Term();
  };
  for (const Class& counter : classes) {
    if (stepOf(counter) != terms.number(1)) continue;
    Term trips = counter.symbol - witness(counter.members, first);
    for (const Class& other : classes) {
      if (&other == &counter || !stepOf(other).exists()) continue;
      Type type = first[other.members[0]].type.withKind(Type::Int);
      Term reached = wrap(witness(other.members, first), type) + trips * stepOf(other);
      // The second also says that it has not wrapped.
      for (Term value : {wrap(reached, type), reached})
        candidates.push_back(same(wrap(other.symbol, type), value));
    }
  }
  return candidates;
}

void Invariant::propose(std::vector<Term> candidates) {
  std::swap(facts, candidates);
  std::erase_if(facts, [&](Term fact) {
    return fact.constant().has_value() || llvm::is_contained(candidates, fact);
  });
  weaken(first, atFirst);
  llvm::append_range(facts, candidates);
}

bool Invariant::weaken(const std::vector<Value>& visit, const Judge& holds) {
  TermMap<Term> witnesses;
  for (const Class& each : classes) witnesses[each.symbol] = witness(each.members, visit);
  return std::erase_if(facts, [&](Term fact) { return !holds(substitute(fact, witnesses)); }) > 0;
}

} // namespace plumb::internal
