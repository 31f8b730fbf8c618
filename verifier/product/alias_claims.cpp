#include "verifier/product/alias_claims.h"

#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {

std::set<size_t> AliasClaims::classesBefore(const Access& access) {
  std::set<size_t> classes;
  for (const Access& old : world.memory.witnessesAt(access.address))
    if ((old.isStore || !access.isStore) && old.bytes() >= access.bytes() &&
        !classes.contains(old.aliasClass) && world.facts.holds(implies(access.guard, old.guard)))
      classes.insert(old.aliasClass);
  return classes;
}

bool AliasClaims::wereApart(const Group& a, const Group& b) const {
  return llvm::any_of(a.classesBefore, [&](size_t x) {
    return llvm::any_of(b.classesBefore, [&](size_t y) { return before.areApart(x, y); });
  });
}

bool AliasClaims::mayMeetAStore(const Access& access) const {
  for (const Graph::Node& node : after.nodes)
    for (const Graph::Instruction& store : node.code)
      if (store.kind == Graph::Instruction::Store &&
          after.areApart(store.aliasClass, access.aliasClass))
        return true;
  return false;
}

void AliasClaims::add(std::span<const Access> accesses) {
  auto start = long(groups.size());
  Term path;
  for (const Access& access : accesses) {
    if (llvm::none_of(after.apart, [&](std::pair<size_t, size_t> pair) {
          return pair.first == access.aliasClass || pair.second == access.aliasClass;
        }))
      continue;
    std::set<size_t> old = classesBefore(access);
    auto like = std::find_if(groups.begin() + start, groups.end(), [&](const Group& group) {
      const Access& other = group.accesses[0];
      return group.classesBefore == old && other.aliasClass == access.aliasClass &&
             other.isStore == access.isStore && other.region == access.region;
    });
    if (!path.exists()) path = world.facts.all();
    if (like != groups.end())
      like->accesses.push_back(access);
    else
      groups.push_back({{access}, old, path});
  }
}

void AliasClaims::requireAll() {
  Terms& terms = world.terms;
  Term byte = terms.fresh("byte", u64);
  auto touchesByte = [&](const Group& group) {
    Term misses = terms.truth(true);
    for (const Access& access : group.accesses)
      misses = misses && !(access.guard && atMost(access.address, byte) &&
                           less(byte, access.address + access.bytes()));
    return group.path && !misses;
  };
  // The other access is of any trip, so it has symbols of its own.
  auto inOtherTrip = [&](Term formula) {
    TermMap<Term> renamed;
    for (Term part : partsOf(std::array{formula}))
      if (part.is(TermKind::Apply) && part->operands.empty() && part->id > newest->id &&
          part != byte)
        renamed[part] = terms.call(terms.declare(Terms::Symbol(terms.symbolOf(part))), {});
    return substitute(formula, renamed);
  };
  for (const Group& stores : groups) {
    const Access& store = stores.accesses[0];
    Term isTouched = terms.truth(false);
    for (const Group& others : groups) {
      const Access& other = others.accesses[0];
      if (store.isStore && store.region == other.region &&
          after.areApart(store.aliasClass, other.aliasClass) && !wereApart(stores, others))
        isTouched = isTouched || touchesByte(others);
    }
    if (isTouched.isFalse()) continue;
    Facts::Scope scope(world.facts);
    world.facts.assume(touchesByte(stores));
    world.facts.require(!inOtherTrip(isTouched), concat("the alias metadata of the store at line ",
                                                        store.line, " after is true"));
  }
}

} // namespace plumb::internal::product
