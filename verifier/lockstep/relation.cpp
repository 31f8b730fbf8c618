#include "verifier/lockstep/relation.h"

#include "ir/error.h"

#include <algorithm>
#include <numeric>

namespace plumb::internal {

namespace {

/// One integer, which AFTER keeps in a wider one. Only the low bits are related.
bool isWidenedCell(const Place& before, const Place& after) {
  auto isCell = [](const Place& place) {
    const SymbolicStorage& storage = place.storage();
    return storage.kind == SymbolicStorage::Flat && storage.extents.empty() &&
           !place.handle.shift.exists() && place.type() == storage.buffer.type() &&
           place.type().kind == Type::UInt;
  };
  return isCell(before) && isCell(after) && before.type().bytes() < after.type().bytes();
}

} // namespace

Term MemoryRelation::sameWhole(const Place& before, const Place& after) {
  pair(before, after);
  Term there = samePlace(before, after);
  if (!there.exists() || before.type() != after.type() || after.storage().died != INT_MAX)
    return prover.terms.truth(false);
  if (before.storage().kind == SymbolicStorage::Argument) return there;
  return there && isZero(pairs.at(&before.storage()).shift) &&
         sameIndex(bytesOf(before.storage()), bytesOf(after.storage()));
}

Term MemoryRelation::bytesOf(const SymbolicStorage& flat) {
  Term count = prover.terms.number(1);
  for (Term extent : flat.extents) count = count * maximum(extent, prover.terms.number(0));
  return count * flat.buffer.type().bytes();
}

/// Offsets below their extents are the digits of a mixed-radix number, so no two points collide.
void MemoryRelation::layOut(const SymbolicStorage& before, Pair& pair, const Obligation& require) {
  const SymbolicStorage& after = *pair.after;
  std::vector<int> dimensions(before.box.size());
  std::iota(dimensions.begin(), dimensions.end(), 0);
  const std::vector<int>& order = after.order.empty() ? dimensions : after.order;
  bool fits =
      after.extents.size() == order.size() && std::ranges::is_permutation(order, dimensions) &&
      pair.shift.isFalse() && before.buffer.type().bytes() == after.buffer.type().bytes() &&
      std::ranges::all_of(before.box,
                          [](const auto& d) { return d.fold != 0 || d.bounds.min.exists(); });
  require(prover.terms.truth(fits), "has an extent for each of its dimensions");
  if (!fits) throw Unproved{"storage that is never made has no layout"};

  Term used = prover.terms.truth(true);
  Term roomy = used;
  Term stride = prover.terms.number(before.buffer.type().bytes());
  pair.strides.resize(order.size());
  for (size_t k = 0; k < order.size(); ++k) {
    const auto& [bounds, fold] = before.box[order[k]];
    Term extent = fold != 0 ? prover.terms.number(fold) : bounds.max - bounds.min + 1;
    used = used && !atMost(extent, prover.terms.number(0));
    roomy = roomy && atMost(extent, after.extents[k]);
    pair.strides[order[k]] = stride;
    stride = stride * after.extents[k];
  }
  require(implies(used, roomy), "is large enough");
  pair.bytes = bytesOf(after);
}

void MemoryRelation::embed(const SymbolicStorage& before, Pair& pair, const Obligation& require) {
  const SymbolicStorage& after = *pair.after;
  Term zero = prover.terms.number(0);
  pair.bytes = bytesOf(before) * before.lanes;
  Term used = prover.terms.truth(true);
  for (Term extent : before.extents) used = used && less(zero, extent);
  if (before.lanes == 1 && before.extents.size() == after.extents.size() &&
      before.buffer.type().bytes() <= after.buffer.type().bytes() && pair.shift.isFalse()) {
    // Comparing extent by extent keeps the question linear, and its models true.
    Term roomy = prover.terms.truth(true);
    for (size_t k = 0; k < before.extents.size(); ++k)
      roomy = roomy && atMost(before.extents[k], after.extents[k]);
    if (pair.bytes != bytesOf(after)) require(implies(used, roomy), "is large enough");
    return;
  }
  require(
      implies(used, atMost(zero, pair.shift) && atMost(pair.shift + pair.bytes, bytesOf(after))),
      "is large enough");
}

void MemoryRelation::pair(const Place& beforePlace, const Place& afterPlace) {
  const SymbolicStorage& before = beforePlace.storage();
  const SymbolicStorage& after = afterPlace.storage();
  if (isPaired(before)) return;
  std::string name = afterPlace.quoted();
  // The relation must hold for all of the storage's life, and not only in the loops around this
  // access.
  size_t facts =
      before.depth < loops.size() ? loops[before.depth].factsOutside : prover.factCount();
  auto require = [&](Term goal, const char* claim) {
    prover.require(implies(before.guard, goal), concat("the storage of ", name, ' ', claim), facts);
  };

  if (afterPlace.handle.depth > before.depth || beforePlace.handle.depth > before.depth)
    throw Unproved{name + " is placed anew in a loop that its values outlive"};
  for (size_t depth = after.depth; depth < before.depth; ++depth)
    if (loops[depth].concurrentAfter)
      throw Unproved{name + " is now shared by iterations that run together"};
  if (after.kind == SymbolicStorage::Argument ||
      (before.kind == SymbolicStorage::Flat && after.kind == SymbolicStorage::Box))
    throw Unproved{name + " is now another kind of storage"};

  Term zero = prover.terms.number(0);
  Pair pair{&after, zero};
  if (afterPlace.handle.shift.exists())
    pair.shift = afterPlace.handle.shift -
                 (beforePlace.handle.shift.exists() ? beforePlace.handle.shift : zero);
  if (before.kind == SymbolicStorage::Flat)
    embed(before, pair, require);
  else if (after.kind == SymbolicStorage::Flat)
    layOut(before, pair, require);
  else if (!std::ranges::equal(before.box, after.box, {}, &SymbolicStorage::Dimension::fold,
                               &SymbolicStorage::Dimension::fold))
    throw Unproved{name + " is folded differently"};

  Term apart = prover.terms.truth(true);
  for (const SymbolicStorage* tenant : tenants[&after]) {
    if (tenant->died < before.born || before.died < tenant->born) continue;
    const Pair& other = pairs.at(tenant);
    if (!pair.bytes.exists()) throw Unproved{name + " now holds two things at once"};
    apart = apart && (atMost(other.shift + other.bytes, pair.shift) ||
                      atMost(pair.shift + pair.bytes, other.shift));
  }
  require(apart, "overlaps nothing else that is alive");
  tenants[&after].push_back(&before);
  pairs[&before] = std::move(pair);
}

Term MemoryRelation::byteOf(const Place& place) {
  Term index = place.isFlat() ? place.indices[0] : prover.terms.number(0);
  for (size_t d = 0; !place.isFlat() && d < place.indices.size(); ++d) {
    const SymbolicArgument::Dimension& dimension = place.storage().dimensions.at(d);
    index = index + (place.indices[d] - dimension.min) * dimension.stride;
  }
  Term byte = index * place.type().bytes();
  return place.handle.shift.exists() ? byte + place.handle.shift : byte;
}

Term MemoryRelation::relatedByteOf(const Place& before) {
  const SymbolicStorage& storage = before.storage();
  if (storage.kind == SymbolicStorage::Argument) return byteOf(before);
  const Pair& pair = pairs.at(&storage);
  // The lanes' copies of an element stand side by side.
  if (storage.lanes > 1)
    return byteOf(before) * storage.lanes +
           prover.scalars.lane(storage.lanes) * storage.buffer.type().bytes() + pair.shift;
  if (storage.kind == SymbolicStorage::Flat) return byteOf(before) + pair.shift;
  Term byte = prover.terms.number(0);
  for (size_t d = 0; d < storage.box.size(); ++d) {
    const auto& [bounds, fold] = storage.box[d];
    byte = byte + (fold != 0 ? before.indices[d] % fold : before.indices[d] - bounds.min) *
                      pair.strides[d];
  }
  return byte;
}

Term MemoryRelation::samePlace(const Place& before, const Place& after) {
  const SymbolicStorage& storage = before.storage();
  bool related =
      storage.kind == SymbolicStorage::Argument
          ? after.storage().kind == storage.kind && after.storage().parameter == storage.parameter
          : pairs.contains(&storage) && pairs.at(&storage).after == &after.storage();
  if (storage.lanes > 1 && (before.type().bytes() != storage.buffer.type().bytes() ||
                            before.type().bytes() != after.type().bytes()))
    return {};
  if (related && isWidenedCell(before, after))
    return isZero(before.indices[0]) && isZero(after.indices[0]);
  if (related && storage.kind == SymbolicStorage::Flat && storage.extents.empty() &&
      after.storage().extents.empty() &&
      storage.buffer.type().bytes() != after.storage().buffer.type().bytes())
    return {};
  if (!related || before.type().bytes() != after.type().bytes()) return {};
  if (after.isFlat()) return sameIndex(relatedByteOf(before), byteOf(after));
  return before.isFlat() ? Term() : same(prover.terms, before.indices, after.indices);
}

void MemoryRelation::requireSafe(const Place& before, const Place& after) {
  const SymbolicStorage& storage = after.storage();
  if (storage.died != INT_MAX)
    prover.require(!after.active, after.quoted() + " is not used after it is freed");
  if (storage.kind == SymbolicStorage::Box && storage.box != before.storage().box) {
    Term inside = prover.terms.truth(true);
    for (size_t d = 0; d < storage.box.size(); ++d)
      if (storage.box[d].fold == 0 && storage.box[d].bounds.min.exists())
        inside = inside && storage.box[d].bounds.contains(after.indices[d]);
    prover.require(implies(after.active, inside),
                   concat("an access to ", after.quoted(), " is in bounds"));
  }
  if (!after.isFlat()) return;

  auto isAligned = [&](const Place& place) {
    int claimed = place.access.alignment();
    int lanes = place.access.type().lanes;
    Term byte = byteOf(place);
    Term first = lanes == 1 ? prover.terms.truth(true) : isZero(prover.scalars.lane(lanes));
    TermMap<Term> atFirst;
    if (lanes > 1) atFirst[prover.scalars.lane(lanes)] = prover.terms.number(0);
    return prover.terms.truth(claimed <= place.storage().alignment) &&
           isZero(byte % std::min(claimed, place.type().bytes())) &&
           implies(first, isZero(substitute(byte, atFirst) % claimed));
  };
  Term given = before.isFlat() ? isAligned(before) : prover.terms.truth(true);
  prover.require(implies(after.active && given, isAligned(after)),
                 concat("an access to ", after.quoted(), " is as aligned as it claims"));
}

} // namespace plumb::internal
