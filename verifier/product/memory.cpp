// An address is a buffer's plus an offset, and never wraps: an access where it would is out of
// bounds, and nothing that follows one matters.

#include "verifier/product/memory.h"

#include "ir/limits.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {
namespace {

Type bitsType(Type type) { return {Type::UInt, type.bits}; }

bool isSamePlace(const Access& a, const Access& b) {
  return a.address == b.address && a.type.bits == b.type.bits;
}

Term withoutConstant(Term sum) { return sum.is(TermKind::Sum) ? sum - sum->value : sum; }

} // namespace

Term areDisjoint(const Access& a, const Access& b) {
  return implies(a.guard && b.guard, atMost(a.address + a.type.bytes(), b.address) ||
                                         atMost(b.address + b.type.bytes(), a.address));
}

MemoryModel::MemoryModel(Prover& prover, Facts& facts, const Function& before, const Graph& graph)
    : prover(prover), terms(prover.terms), facts(facts), graph(graph) {
  initial.push_back(unknownRegion());
  for (const Graph::Pointer& pointer : graph.pointers) {
    size_t parameter = before.parameter(pointer.buffer) - before.parameters.data();
    bool isShared = prover.overlap.involves(parameter);
    Buffer& buffer = buffers.emplace_back(
        Buffer{isShared ? 0 : initial.size(), prover.arguments[parameter].address,
               terms.call(terms.declare({pointer.size.name(), i64, 0, limits::bufferBytes}), {})});
    if (!isShared) initial.push_back(unknownRegion());
    // Only an empty buffer is at null, and none reaches the end of the address space.
    facts.assume(implies(isZero(buffer.address), isZero(buffer.size)) &&
                 atMost(buffer.address + buffer.size, terms.number(u64.max())));
  }
}

size_t MemoryModel::function(const char* name, Type of, Type result) {
  auto [found, isNew] = functions.try_emplace(concat(name, int{of.bits}));
  return isNew ? found->second = terms.declare(found->first, result) : found->second;
}

Symbolic MemoryModel::bitsOf(const Write& write) {
  return {prover.scalars.visible(write.access.type, write.value.value), write.value.flawed};
}

Term MemoryModel::doNotMeet(const Access& a, const Access& b) const {
  Term claim = areDisjoint(a, b);
  if (claim.isTrue()) return claim;
  for (const Access& x : witnessesAt(a.address))
    for (const Access& y : witnessesAt(b.address))
      if (graph.areApart(x.aliasClass, y.aliasClass) && (x.isStore || y.isStore) &&
          x.type.bits >= a.type.bits && y.type.bits >= b.type.bits)
        claim = claim || (x.guard && y.guard);
  return claim;
}

Symbolic MemoryModel::read(const Region& region, const Access& access, bool asks) {
  if (!asks || region.writes.empty()) return search(region, access, false);
  // The other side's load may come when more is known, and must still give the same term.
  std::tuple key(region.state()->id, access.address->id, access.guard->id, access.type.kind,
                 access.type.bits);
  if (auto found = reads.find(key); found != reads.end()) return found->second;
  Symbolic value = search(region, access, true);
  facts.whenScopeEnds([this, key] { reads.erase(key); });
  return reads[key] = value;
}

Symbolic MemoryModel::search(const Region& region, const Access& access, bool asks) {
  Scalars& scalars = prover.scalars;
  Type type = access.type;
  auto fromBits = [&](Term bits) {
    return type.isFloat() ? scalars.apply(Op::Bitcast, type, bitsType(type), bits, bits) : bits;
  };
  auto valueOf = [&](const Write& write) {
    return write.access.type == type ? write.value
                                     : Symbolic{fromBits(bitsOf(write).value), write.value.flawed};
  };
  // The writes to this very place that may not have happened, the latest first.
  std::vector<const Write*> conditional;
  std::optional<Symbolic> value;
  Term state = region.base;
  for (const Write& write : llvm::reverse(region.writes)) {
    if (isSamePlace(write.access, access)) {
      if (write.access.guard.isTrue()) value = valueOf(write);
      if (value) break;
      conditional.push_back(&write);
    } else if (asks ? !facts.holds(doNotMeet(write.access, access))
                    : !areDisjoint(write.access, access).isTrue()) {
      state = write.state;
      break;
    }
  }
  if (!value)
    value = {fromBits(terms.call(function("load", type, bitsType(type)), {state, access.address})),
             terms.call(function("poison", type, boolType), {state, access.address})};
  for (const Write* write : llvm::reverse(conditional))
    value = {scalars.select(type, write->access.guard, valueOf(*write).value, value->value),
             ite(write->access.guard, write->value.flawed, value->flawed)};
  return *value;
}

void MemoryModel::write(Region& region, const Access& access, Symbolic value) {
  if (access.guard.isFalse()) return;
  Write write{access, value};
  write.state =
      terms.call(function("store", access.type, u64),
                 {region.state(), access.guard, access.address, bitsOf(write).value, value.flawed});
  region.writes.push_back(write);
}

void MemoryModel::witness(const Access& access) {
  std::vector<Access>& there = witnesses[access.address];
  if (llvm::any_of(there, [&](const Access& known) {
        return std::tie(known.guard, known.type, known.isStore, known.aliasClass) ==
               std::tie(access.guard, access.type, access.isStore, access.aliasClass);
      }))
    return;
  there.push_back(access);
  witnessedAddresses.push_back(access.address);
  facts.whenScopeEnds([this] {
    witnesses.at(witnessedAddresses.back()).pop_back();
    witnessedAddresses.pop_back();
  });
}

std::span<const Access> MemoryModel::witnessesAt(Term address) const {
  auto found = witnesses.find(address);
  return found == witnesses.end() ? std::span<const Access>() : found->second;
}

Term MemoryModel::alignedWithWitnesses(const Access& access, Term base) {
  constexpr size_t mostTried = 4;
  if (!witnessesAt(access.address).empty()) return access.address;
  Term own = withoutConstant(access.address);
  std::vector<Term> tried;
  for (Term address : llvm::reverse(witnessedAddresses)) {
    Term other = withoutConstant(address);
    if (!llvm::is_contained(other->operands, base) || llvm::is_contained(tried, other)) continue;
    if (std::optional<Wide> distance = facts.onlyValue(own - other))
      return access.address - own + other + *distance;
    if (tried.push_back(other); tried.size() == mostTried) break;
  }
  return access.address;
}

/// As bits, and with each write joined to an earlier one to its place, where none between may meet.
std::vector<Region::Write> MemoryModel::netWrites(std::span<const Write> writes) {
  std::vector<Write> net;
  for (Write write : writes) {
    write.value = bitsOf(write);
    write.access.type = bitsType(write.access.type);
    auto earlier = std::find_if(net.rbegin(), net.rend(), [&](const Write& other) {
      return isSamePlace(other.access, write.access);
    });
    if (earlier == net.rend() || std::any_of(net.rbegin(), earlier, [&](const Write& between) {
          return !facts.holds(doNotMeet(between.access, write.access));
        })) {
      net.push_back(write);
      continue;
    }
    Term guard = write.access.guard;
    earlier->value = {ite(guard, write.value.value, earlier->value.value),
                      ite(guard, write.value.flawed, earlier->value.flawed)};
    earlier->access.guard = earlier->access.guard || guard;
  }
  return net;
}

void MemoryModel::requireRefinement(const Region& start, std::vector<Write> before,
                                    std::vector<Write> after) {
  constexpr int mostTried = 4;
  // For each of BEFORE's writes: which of AFTER's it is.
  std::vector<std::optional<size_t>> partners(before.size());
  for (auto [j, write] : llvm::enumerate(after)) {
    auto claim = [&](const auto& matches) {
      for (auto [old, partner] : llvm::zip(before, partners))
        if (!partner && old.access.type == write.access.type && matches(old.access)) {
          partner = j;
          return true;
        }
      return false;
    };
    int tried = 0;
    if (!claim([&](const Access& old) { return old.address == write.access.address; }) &&
        !claim([&](const Access& old) {
          Term isThere = implies(write.access.guard, same(old.address, write.access.address));
          return !isThere.isFalse() && ++tried <= mostTried && facts.provenToHold(isThere);
        }))
      facts.require(!write.access.guard,
                    concat("the store at line ", write.access.line, " after was made before"));
  }

  std::vector<Term> orders;
  std::map<int, std::vector<Term>> values;
  for (auto [i, old] : llvm::enumerate(before)) {
    const Write* now = partners[i] ? &after[*partners[i]] : nullptr;
    Term isMade = now != nullptr ? now->access.guard : terms.truth(false);
    if (now != nullptr)
      values[now->access.line].push_back(
          implies(isMade, old.access.guard && refines(now->value, old.value)));
    for (size_t k = 0; now != nullptr && k < i; ++k)
      if (partners[k] > partners[i]) orders.push_back(doNotMeet(before[k].access, old.access));
    if (facts.holds(implies(old.access.guard, isMade))) continue;
    // A store may be dropped if it changes nothing.
    Term isIdle = refines(read(start, old.access, true), old.value);
    for (size_t k = 0; k < i; ++k) isIdle = isIdle && doNotMeet(before[k].access, old.access);
    facts.require(implies(old.access.guard && !isMade, isIdle),
                  concat("the store at line ", old.access.line, " before is still made"));
  }
  for (const auto& [line, claims] : values)
    for (Term claim : facts.holds(allOf(terms, claims)) ? std::vector<Term>() : claims)
      facts.require(claim, concat("the store at line ", line, " after has the value that it had"));
  if (!facts.holds(allOf(terms, orders)))
    for (Term order : orders) facts.require(order, "stores whose order changed do not overlap");
}

void MemoryModel::requireRefinement(const Regions& start, const Regions& before,
                                    const Regions& after) {
  for (auto [first, old, now] : llvm::zip(start, before, after))
    requireRefinement(first, netWrites(std::span(old.writes).subspan(first.writes.size())),
                      netWrites(std::span(now.writes).subspan(first.writes.size())));
}

} // namespace plumb::internal::product
