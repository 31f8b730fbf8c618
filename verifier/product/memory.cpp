// An address is a buffer's plus an offset, and never wraps: an access where it would is out of
// bounds, and nothing that follows one matters.

#include "verifier/product/memory.h"

#include "ir/limits.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace plumb::internal::product {
namespace {

using Object = Graph::Object;

/// Only the offset of a pointer has a sign.
Type bitsType(Type type) { return type.isFloat() ? Type{Type::UInt, type.bits} : type; }

/// Only an empty object is at null, and none reaches the end of the address space.
Term isPlausible(const MemoryModel::Buffer& buffer) {
  return implies(isZero(buffer.address), isZero(buffer.size)) &&
         atMost(buffer.address + buffer.size, buffer.address->owner->number(u64.max()));
}

bool hasUnknownAccess(const Graph& graph) {
  return llvm::any_of(graph.nodes, [](const Graph::Node& node) {
    return node.call || llvm::any_of(node.code, [](const Graph::Instruction& each) {
             return bool(each.object);
           });
  });
}

bool isSamePlace(const Access& a, const Access& b) {
  return a.address == b.address && a.shape() == b.shape();
}

Term withoutConstant(Term sum) { return sum.is(TermKind::Sum) ? sum - sum->value : sum; }

} // namespace

Term areDisjoint(const Access& a, const Access& b) {
  // The two parts of a pointer are always accessed together.
  if (a.part != b.part && a.part != Graph::Part::Bytes && b.part != Graph::Part::Bytes)
    return a.guard->owner->truth(true);
  return implies(a.guard && b.guard, atMost(a.address + a.bytes(), b.address) ||
                                         atMost(b.address + b.bytes(), a.address));
}

MemoryModel::MemoryModel(Prover& prover, Facts& facts, const Function& before, const Graph& graph,
                         const Graph& after)
    : prover(prover), terms(prover.terms), facts(facts), graph(graph), objects(after.objects),
      startOf(terms.declare("start", u64)),
      sizeOf(terms.declare({"size", i64, 0, limits::bufferBytes})),
      survives(terms.declare("survives", boolType)) {
  bool hasUnknownPointers =
      hasUnknownAccess(graph) || hasUnknownAccess(after) ||
      llvm::any_of(objects, [&](const Object& object) {
        return object.kind == Object::Global && before.parameter(object.buffer) == nullptr;
      });
  initial.push_back(changed({}));
  for (auto [i, object] : llvm::enumerate(objects)) {
    const Object* old = i < graph.objects.size() ? &graph.objects[i] : nullptr;
    const Parameter* parameter = old != nullptr ? before.parameter(old->buffer) : nullptr;
    size_t place = parameter != nullptr ? parameter - before.parameters.data() : 0;
    bool overlaps = parameter != nullptr && prover.overlap.involves(place);
    bool escapes = object.isMixed || object.isCaptured ||
                   (old != nullptr && (old->isMixed || old->isCaptured));
    object.isNoAlias = old != nullptr ? old->isNoAlias && !overlaps : object.isNoAlias;
    bool isShared = object.kind != Object::Constant &&
                    (overlaps || (hasUnknownPointers && (escapes || !object.isNoAlias)));
    if (!isShared && object.kind == Object::Stack && (old == nullptr || !object.isUsed))
      oneSided.insert(initial.size());
    Buffer& buffer = buffers.emplace_back(Buffer{
        isShared ? 0 : initial.size(),
        parameter != nullptr ? prover.arguments[place].address
                             : terms.fresh(object.buffer.name(), u64),
        object.size.is(Op::Const)
            ? terms.number(object.leastSize)
            : terms.call(
                  terms.declare({object.size.name(), i64, object.leastSize, limits::bufferBytes}),
                  {}),
        i + 1});
    if (!isShared) initial.push_back(changed({}));
    facts.assume(isPlausible(buffer) && isZero(buffer.address % object.alignment) &&
                 (object.kind == Object::Argument ? terms.truth(true) : !isZero(buffer.address)));
  }
}

MemoryModel::Buffer MemoryModel::bufferOf(Term number) {
  if (std::optional<Wide> known = number.constant(); known && *known <= Wide(buffers.size()))
    return *known == 0 ? Buffer{0, number, number} : buffers[size_t(*known) - 1];
  if (number.is(TermKind::Ite)) {
    Buffer a = bufferOf(number[1]);
    Buffer b = bufferOf(number[2]);
    return {0, ite(number[0], a.address, b.address), ite(number[0], a.size, b.size)};
  }
  Buffer buffer{0, terms.call(startOf, {number}), terms.call(sizeOf, {number})};
  facts.treatAsUnknown(buffer.address);
  facts.treatAsUnknown(buffer.size);
  facts.assumeDetail(isPlausible(buffer));
  return buffer;
}

Term MemoryModel::isStillThere(const Region& region, const Buffer& buffer) {
  if (!region.epoch.exists() ||
      (buffer.object > 0 && objects[buffer.object - 1].kind != Object::Argument))
    return terms.truth(true);
  Term survived = terms.call(survives, {region.epoch, buffer.address});
  facts.treatAsUnknown(survived);
  return survived;
}

size_t MemoryModel::function(const char* name, const Access& access, Type result) {
  auto [found, isNew] = functions.try_emplace(
      concat(name, int{access.type.bits}, '.', int(access.part), '.', access.forgotten));
  return isNew ? found->second = terms.declare(found->first, result) : found->second;
}

bool MemoryModel::areDistinctObjects(const Access& a, const Access& b) const {
  if (a.object == 0 || b.object == 0 || a.object == b.object) return false;
  const Object& x = objects[a.object - 1];
  const Object& y = objects[b.object - 1];
  return x.isNoAlias || y.isNoAlias || (x.kind != Object::Argument && y.kind != Object::Argument);
}

/// The bits that a load gives, if it is from a known place in a constant.
std::optional<Term> MemoryModel::constantAt(const Access& access) const {
  if (access.object == 0 || access.part != Graph::Part::Bytes) return std::nullopt;
  const std::string& contents = objects[access.object - 1].contents;
  Term offset = access.address - access.base;
  Wide size = access.bytes();
  constexpr Wide mostChoices = 64;
  auto at = [&](Wide place) {
    uint64_t bits = 0;
    std::memcpy(&bits, &contents[size_t(place)], size_t(size));
    return terms.number(bits);
  };
  Wide last = Wide(contents.size()) - size;
  if (std::optional<Wide> place = offset.constant())
    return *place >= 0 && *place <= last ? std::optional(at(*place)) : std::nullopt;
  if (last < 0 || last > mostChoices * size || (offset % size).constant() != 0) return std::nullopt;
  // Any other place is out of bounds.
  Term value = at(0);
  for (Wide place = size; place <= last; place += size)
    value = ite(isZero(offset - place), at(place), value);
  return value;
}

Symbolic MemoryModel::bitsOf(const Write& write) {
  return {prover.scalars.visible(write.access.type, write.value.value), write.value.flawed};
}

Term MemoryModel::doNotMeet(const Access& a, const Access& b) const {
  Term claim = areDistinctObjects(a, b) ? terms.truth(true) : areDisjoint(a, b);
  if (claim.isTrue()) return claim;
  for (const Access& x : witnessesAt(a.address))
    for (const Access& y : witnessesAt(b.address))
      if (graph.areApart(x.aliasClass, y.aliasClass) && (x.isStore || y.isStore) &&
          x.bytes() >= a.bytes() && y.bytes() >= b.bytes())
        claim = claim || (x.guard && y.guard);
  return claim;
}

Symbolic MemoryModel::read(const Region& region, const Access& access, bool asks) {
  if (!asks || region.writes.empty()) return search(region, access, false);
  // The other side's load may come when more is known, and must still give the same term.
  std::tuple key(region.state()->id, access.address->id, access.guard->id, access.type.kind,
                 access.type.bits, access.part);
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
  if (std::optional<Term> bits = constantAt(access)) return {fromBits(*bits), terms.truth(false)};
  // The writes to this very place that may not have happened, the latest first.
  std::vector<const Write*> conditional;
  std::optional<Symbolic> value;
  Term state = region.base;
  for (const Write& write : llvm::reverse(region.writes)) {
    if (isSamePlace(write.access, access)) {
      if (write.access.guard.isTrue()) value = valueOf(write);
      if (value) break;
      conditional.push_back(&write);
    } else if (asks ? !facts.clearlyHolds(doNotMeet(write.access, access))
                    : !areDistinctObjects(write.access, access) &&
                          !areDisjoint(write.access, access).isTrue()) {
      state = write.state;
      break;
    }
  }
  if (!value)
    value = {
        fromBits(terms.call(function("load", access, bitsType(type)), {state, access.address})),
        terms.call(function("poison", access, boolType), {state, access.address})};
  for (const Write* write : llvm::reverse(conditional))
    value = {scalars.select(type, write->access.guard, valueOf(*write).value, value->value),
             ite(write->access.guard, write->value.flawed, value->flawed)};
  return *value;
}

void MemoryModel::write(Region& region, const Access& access, Symbolic value) {
  if (access.guard.isFalse()) return;
  Write write{access, value};
  write.state =
      terms.call(function("store", access, u64),
                 {region.state(), access.guard, access.address, bitsOf(write).value, value.flawed});
  region.writes.push_back(write);
}

Symbolic MemoryModel::alignedWithBefore(const Region& region, const Access& access, Symbolic value,
                                        bool isBefore) {
  std::tuple key(region.state()->id, access.address->id, access.guard->id, access.type.kind,
                 access.type.bits, access.part);
  if (isBefore) return writesBefore[key] = value;
  auto old = writesBefore.find(key);
  return old != writesBefore.end() &&
                 facts.isSoonShown(implies(
                     access.guard, refines(bitsOf({access, value}), bitsOf({access, old->second}))))
             ? old->second
             : value;
}

void MemoryModel::witness(const Access& access) {
  std::vector<Access>& there = witnesses[access.address];
  if (llvm::any_of(there, [&](const Access& known) {
        return std::tie(known.guard, known.type, known.isStore, known.aliasClass, known.part) ==
               std::tie(access.guard, access.type, access.isStore, access.aliasClass, access.part);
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

Term MemoryModel::alignedWithWitnesses(const Access& access) {
  constexpr size_t mostTried = 4;
  if (!witnessesAt(access.address).empty()) return access.address;
  Term own = withoutConstant(access.address);
  std::vector<Term> tried;
  for (Term address : llvm::reverse(witnessedAddresses)) {
    Term other = withoutConstant(address);
    if (!llvm::is_contained(other->operands, access.base) || llvm::is_contained(tried, other))
      continue;
    if (std::optional<Wide> distance = facts.onlyValue(own - other))
      return access.address - own + other + *distance;
    if (tried.push_back(other); tried.size() == mostTried) break;
  }
  return access.address;
}

/// As bits, and with each write joined to an earlier one to its place, where none between may meet.
std::vector<Region::Write> MemoryModel::netWrites(std::span<const Write> writes, bool returns) {
  std::vector<Write> net;
  for (Write write : writes) {
    size_t object = write.access.object;
    if (returns && object > 0 && objects[object - 1].kind == Object::Stack) continue;
    if (write.access.forgotten > 0 && write.access.guard.isTrue())
      std::erase_if(net, [&](const Write& dead) { return dead.access.object == object; });
    write.value = bitsOf(write);
    write.access.type = bitsType(write.access.type);
    auto earlier = std::find_if(net.rbegin(), net.rend(), [&](const Write& other) {
      return isSamePlace(other.access, write.access);
    });
    if (earlier == net.rend() || std::any_of(net.rbegin(), earlier, [&](const Write& between) {
          return !facts.clearlyHolds(doNotMeet(between.access, write.access));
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
        if (!partner && old.access.shape() == write.access.shape() && matches(old.access)) {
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
    Term isIdle = old.access.forgotten > 0 ? terms.truth(false)
                                           : refines(read(start, old.access, true), old.value);
    for (size_t k = 0; k < i; ++k) isIdle = isIdle && doNotMeet(before[k].access, old.access);
    facts.require(implies(old.access.guard && !isMade, isIdle),
                  concat("the store at line ", old.access.line, " before is still made"));
  }
  for (const auto& [line, claims] : values)
    for (Term claim : facts.clearlyHolds(allOf(terms, claims)) ? std::vector<Term>() : claims)
      facts.require(claim, concat("the store at line ", line, " after has the value that it had"));
  if (!facts.clearlyHolds(allOf(terms, orders)))
    for (Term order : orders) facts.require(order, "stores whose order changed do not overlap");
}

void MemoryModel::requireRefinement(const Regions& start, const Regions& before,
                                    const Regions& after, bool returns) {
  for (auto [region, first, old, now] : llvm::enumerate(start, before, after))
    if (!isOneSided(region))
      requireRefinement(first,
                        netWrites(std::span(old.writes).subspan(first.writes.size()), returns),
                        netWrites(std::span(now.writes).subspan(first.writes.size()), returns));
}

} // namespace plumb::internal::product
