#include "verifier/product/alias_claims.h"

#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {

size_t AliasClaims::classBefore(const Access& access) {
  std::span<const Access> witnesses = world.memory.witnessesAt(access.address);
  for (bool isSameKind : {true, false})
    for (const Access& old : llvm::reverse(witnesses))
      if ((isSameKind ? old.isStore == access.isStore : old.isStore) &&
          old.type.bits >= access.type.bits && world.facts.holds(implies(access.guard, old.guard)))
        return old.aliasClass;
  return 0;
}

void AliasClaims::add(std::span<const Access> accesses) {
  auto start = long(groups.size());
  Term path;
  for (const Access& access : accesses) {
    if (llvm::none_of(after.apart, [&](std::pair<size_t, size_t> pair) {
          return pair.first == access.aliasClass || pair.second == access.aliasClass;
        }))
      continue;
    size_t old = classBefore(access);
    auto like = std::find_if(groups.begin() + start, groups.end(), [&](const Group& group) {
      const Access& other = group.accesses[0];
      return group.classBefore == old && other.aliasClass == access.aliasClass &&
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
                           less(byte, access.address + access.type.bytes()));
    return group.path && !misses;
  };
  // The other access is of any trip, so it has symbols of its own.
  auto inOtherTrip = [&](Term formula) {
    TermMap<Term> renamed;
    for (Term part : partsOf(std::array{formula}))
      if (part.is(TermKind::Apply) && part->operands.empty() && part->id > newest->id && part != byte)
        renamed[part] = terms.call(terms.declare(Terms::Symbol(terms.symbolOf(part))), {});
    return substitute(formula, renamed);
  };
  for (const Group& stores : groups) {
    const Access& store = stores.accesses[0];
    Term isTouched = terms.truth(false);
    for (const Group& others : groups) {
      const Access& other = others.accesses[0];
      if (store.isStore && store.region == other.region &&
          after.areApart(store.aliasClass, other.aliasClass) &&
          !before.areApart(stores.classBefore, others.classBefore))
        isTouched = isTouched || touchesByte(others);
    }
    if (isTouched.isFalse()) continue;
    Facts::Scope scope(world.facts);
    world.facts.assume(touchesByte(stores));
    world.facts.require(!inOtherTrip(isTouched),
                        concat("the alias metadata of the store at line ", store.line, " after is true"));
  }
}

} // namespace plumb::internal
