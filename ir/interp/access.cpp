// The Evaluator's loads and stores: masks, symbolic addresses, and the faults of memory.

#include "ir/error.h"
#include "ir/interp/evaluator.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {

std::vector<SymbolicDomain::Case> Evaluator::casesOf(const Access& access,
                                                     std::span<const Value> indices) {
  constexpr int64_t mostElements = 1024;
  const Slot& slot = slots[access.slot];
  int64_t count = slot.storage != nullptr ? slot.storage->bytes() / access.type.bytes() : INT64_MAX;
  try {
    return arithmetic.domain->enumerate(access.flat ? i64 : i32, indices);
  } catch (const Unsupported&) {
    if (!function.origin || function.spelling() != Spelling::Mlir || count > mostElements ||
        slot.shift != 0 || slot.window.argument != nullptr)
      throw;
  }
  // The indices can be many things, but few of them are in bounds.
  std::vector<SymbolicDomain::Case> cases;
  Value isOutside{1};
  for (int64_t element = 0; element < count; ++element) {
    SymbolicDomain::Case& each = cases.emplace_back(SymbolicDomain::Case{{1}, {}});
    int64_t rest = element;
    for (size_t d = 0; d < indices.size(); ++d) {
      int64_t extent = access.flat ? count : slot.storage->dimensions[d].extent;
      each.values.push_back(rest % extent);
      rest /= extent;
      each.condition =
          arithmetic.both(each.condition, arithmetic.apply(Op::Eq, boolType, i64, indices[d],
                                                           {uint64_t(each.values.back())}));
    }
    isOutside = arithmetic.both(isOutside, arithmetic.negation(each.condition));
  }
  cases.push_back({isOutside, std::vector(indices.size(), limits::bufferBytes)});
  return cases;
}

void Evaluator::forEachPlace(const Access& access, int lane,
                             const std::function<void(const Coordinates&)>& action) {
  Value mask = steering(registers[access.mask + (access.maskPerLane ? lane : 0)], "a mask");
  if (mask.isFalse()) return;
  llvm::SaveAndRestore masked(guard, mask.isTrue() ? guard : arithmetic.both(guard, mask));
  Coordinates at{};
  std::array<Value, limits::rank> indices;
  bool symbolic = false;
  for (size_t d = 0; d < access.indices.size(); ++d) {
    indices[d] = steering(registers[access.indices[d] + lane], "an address");
    at[d] = int64_t(indices[d].bits);
    symbolic |= indices[d].isSymbolic();
  }
  if (!symbolic) {
    action(at);
    return;
  }
  Value outer = guard;
  for (const auto& [condition, values] :
       casesOf(access, std::span(indices).first(access.indices.size()))) {
    std::ranges::copy(values, at.begin());
    guard = arithmetic.both(outer, condition);
    spend(4);
    if (!guard.isFalse()) action(at);
  }
}

// Only the general way notes how far into an argument a run reaches. So the next two functions give
// no cell beyond what has been noted.

inline Cell* Evaluator::cellByIndex(const Access& access, int lane, Storage& storage) {
  const Value& index = registers[access.indices[0] + lane];
  auto place = int64_t(index.bits);
  int needed = lane == 0 ? access.alignment : std::min(access.alignment, access.type.bytes());
  if (index.flaw != flaw::none || needed > storage.alignment ||
      (index.bits * access.type.bytes() & (needed - 1)) != 0)
    return nullptr;
  if (size_t rank = storage.isArgument ? storage.dimensions.size() : 0;
      rank > 0 && place >= Wide{outcome.reach[storage.number].certain[rank - 1]} *
                               storage.dimensions.back().stride)
    return nullptr;
  return storage.plainCellAt(place);
}

inline Cell* Evaluator::cellByCoordinates(const Access& access, int lane, Storage& storage) {
  const Outcome::Reach* reach = storage.isArgument ? &outcome.reach[storage.number] : nullptr;
  Coordinates at{};
  for (size_t d = 0; d < access.indices.size(); ++d) {
    const Value& index = registers[access.indices[d] + lane];
    at[d] = int64_t(index.bits);
    if (index.flaw != flaw::none || (reach != nullptr && at[d] >= reach->certain[d]))
      return nullptr;
  }
  return storage.plainCellAt(at);
}

inline Cell* Evaluator::plainCell(const Access& access, int lane) {
  const Slot& slot = slots[access.slot];
  Storage* storage = slot.storage.get();
  if (!access.mayBePlain || storage == nullptr || storage->freed ||
      slot.window.argument != nullptr || slot.shift != 0 || !storage->isOn(device) ||
      access.type != storage->element || !storage->atomics.empty() ||
      registers[access.mask + (access.maskPerLane ? lane : 0)] != Value{1})
    return nullptr;
  Cell* cell =
      access.flat ? cellByIndex(access, lane, *storage) : cellByCoordinates(access, lane, *storage);
  return cell == nullptr || clock.isConcurrent(cell->writtenAt) ? nullptr : cell;
}

void Evaluator::store(const Access& access, int lane, Value value) {
  Cell* cell = memoryHash ? nullptr : plainCell(access, lane);
  if (cell == nullptr || clock.isConcurrent(cell->readAt)) {
    auto write = [&](const Coordinates& at) { writeAt(access, at, lane, value); };
    return forEachPlace(access, lane, std::ref(write));
  }
  Slot& slot = slots[access.slot];
  *cell = {value,
           current,
           clock.now(),
           cell->readAt,
           uint8_t(access.type.bytes()),
           access.type.kind,
           value.flaw == flaw::uninitialized ? Staleness{} : slot.storage->afterStoreOn(device)};
  ++slot.usage.stores;
}

Value Evaluator::load(const Access& access, int lane) {
  if (Cell* cell = plainCell(access, lane);
      cell != nullptr && !(device ? cell->stale.device : cell->stale.host)) {
    if (!clock.isConcurrent(cell->readAt)) cell->readAt = clock.now();
    return cell->value;
  }
  Coordinates known{};
  bool isKnown = registers[access.mask + (access.maskPerLane ? lane : 0)] == Value{1};
  for (size_t d = 0; d < access.indices.size(); ++d) {
    const Value& index = registers[access.indices[d] + lane];
    isKnown &= (index.term | index.flaw) == 0;
    known[d] = int64_t(index.bits);
  }
  if (isKnown) return readAt(access, known, lane);
  Value result{0, 0, flaw::uninitialized};
  // The cases of a symbolic address cover everything, so only a mask can leave nothing read.
  bool first = registers[access.mask + (access.maskPerLane ? lane : 0)].isTrue();
  auto take = [&](const Coordinates& at) {
    Value value = readAt(access, at, lane);
    result =
        std::exchange(first, false) ? value : arithmetic.select(access.type, guard, value, result);
  };
  forEachPlace(access, lane, std::ref(take));
  return result;
}

std::string Evaluator::describe(const Access& access, const Coordinates& at, const char* verb) {
  const std::string& name = slots[access.slot].name;
  return concat(verb, ' ',
                access.flat ? concat(name, '[', at[0], ']')
                            : showElement(function.spelling(), name,
                                          std::span(at).first(access.indices.size())));
}

/// Such arguments are dense.
std::span<Cell> Evaluator::locateInWindow(const Access& access, const Coordinates& at,
                                          const char* verb) {
  const Slot& slot = slots[access.slot];
  const auto& [argument, start] = slot.window;
  Wide index = access.flat ? at[0] : 0;
  bool inside = true;
  for (size_t d = 0; !access.flat && d < argument->dimensions.size(); ++d) {
    inside &= at[d] >= 0 && at[d] < argument->dimensions[d].extent;
    index += Wide{at[d]} * argument->dimensions[d].stride;
  }
  Wide byte = slot.shift + index * access.type.bytes();
  if (inside && byte >= start &&
      byte + access.type.bytes() <=
          start + Wide{argument->elementCount()} * slot.storage->element.bytes())
    return slot.storage->cellsAt(byte, access.type);
  fault(FaultKind::Bounds, describe(access, at, verb) + " is out of bounds");
  return {};
}

std::span<Cell> Evaluator::locate(const Access& access, const Coordinates& at, int lane,
                                  const char* verb) {
  const Slot& slot = slots[access.slot];
  Storage& storage = *slot.storage;
  accessedConditionally |= !guard.isTrue();
  if (storage.freed) {
    fault(FaultKind::Lifetime, describe(access, at, verb) + " after it was freed");
    return {};
  }
  if (slot.window.argument != nullptr) return locateInWindow(access, at, verb);
  if (storage.isArgument && !storage.dimensions.empty()) {
    Outcome::Reach& reach = outcome.reach[storage.number];
    int64_t rowBytes =
        std::max<int64_t>(storage.dimensions.back().stride * storage.element.bytes(), 1);
    for (size_t d = access.flat ? storage.dimensions.size() - 1 : 0; d < storage.dimensions.size();
         ++d) {
      Wide needed =
          access.flat ? slot.shift + (Wide{at[0]} + 1) * access.type.bytes() : Wide{at[d]} + 1;
      if (access.flat && needed <= Wide{reach.certain[d]} * rowBytes) break;
      if (access.flat) needed = (needed + rowBytes - 1) / rowBytes;
      reach.possible[d] = int64_t(std::clamp<Wide>(needed, reach.possible[d], INT64_MAX));
      if (guard.isTrue())
        reach.certain[d] = int64_t(std::clamp<Wide>(needed, reach.certain[d], INT64_MAX));
    }
  }
  if (!storage.isOn(device)) {
    fault(FaultKind::StaleCopy,
          concat(describe(access, at, verb), " on ", device ? nameOf(*device) : "the host",
                 ", where it has no storage"));
    return {};
  }
  if (!access.flat) {
    Cell* cell = storage.cellAt(at);
    if (cell != nullptr) return {cell, storage.cellsPerElement()};
    fault(FaultKind::Bounds, concat(describe(access, at, verb), " outside ",
                                    storage.describeBounds(function.spelling())));
    return {};
  }
  Wide byte = slot.shift + Wide{at[0]} * access.type.bytes();
  std::span<Cell> cells = storage.cellsAt(byte, access.type);
  int needed = lane == 0 ? access.alignment : std::min(access.alignment, access.type.bytes());
  if (cells.empty()) {
    Wide room = (storage.bytes() - slot.shift) / access.type.bytes();
    bool inGap = at[0] >= 0 && at[0] < room;
    fault(FaultKind::Bounds,
          describe(access, at, verb) +
              (inGap ? ", between its rows" : " of " + toString(room) + " elements"));
  } else if (storage.alignment < needed || (int64_t(byte) & (needed - 1)) != 0) {
    fault(FaultKind::Alignment,
          concat(describe(access, at, verb), " assumes alignment ", needed, ", but is ",
                 toString(byte), " bytes into storage aligned to ", storage.alignment));
  }
  return cells;
}

std::string Evaluator::describeRace(const Access& access, const Coordinates& at, const char* verb,
                                    const char* other, uint32_t stamp) {
  auto [running, earlier] = clock.racers(stamp);
  return concat(describe(access, at, verb), " by ", running, " races with a ", other, " by ",
                earlier);
}

void Evaluator::race(const Access& access, const Coordinates& at, const char* verb,
                     const char* other, uint32_t stamp) {
  if (accessedConditionally) throw Unsupported("whether iterations race depends on the data");
  fault(FaultKind::Race, describeRace(access, at, verb, other, stamp));
}

void Evaluator::meetAtomics(const Access& access, const Coordinates& at, const Cell& cell,
                            bool isStore) {
  auto& atomics = slots[access.slot].storage->atomics;
  if (clock.depth() == 0 || (!access.isAtomic && !atomics.contains(&cell))) return;
  AtomicStamps& stamps =
      atomics.try_emplace(&cell, AtomicStamps{.combiner = access.combiner}).first->second;
  uint32_t rival =
      clock.isConcurrent(stamps.writtenAt) || !isStore ? stamps.writtenAt : stamps.readAt;
  if (!access.isAtomic) {
    if (clock.isConcurrent(rival))
      race(access, at, isStore ? "store to" : "load of", "concurrent atomic update", rival);
    return;
  }
  if (stamps.combiner != access.combiner) stamps.combiner.reset();
  // A run takes the updates in one order, and one on all data must stand for every order.
  if (clock.isConcurrent(rival) && !stamps.combiner && arithmetic.domain != nullptr)
    throw Unsupported("the result may depend on the order of atomic updates");
  uint32_t& own = isStore ? stamps.writtenAt : stamps.readAt;
  if (!clock.isConcurrent(own)) own = clock.now();
}

void Evaluator::announce(const Access& access, const Coordinates& at, bool isStore) {
  const Slot& slot = slots[access.slot];
  observer->attempt(
      {slot.name, slot.storage.get(),
       std::span(at).first(access.flat    ? 1
                           : slot.storage ? slot.storage->dimensions.size()
                                          : access.indices.size()),
       access.flat ? std::optional(slot.shift + Wide{at[0]} * access.type.bytes()) : std::nullopt,
       access.type, isStore});
}

bool Evaluator::mayOverlap(const Storage& storage) const {
  return !options.overlapping.empty() && storage.isArgument && options.overlapping[storage.number];
}

int64_t Evaluator::forgetIfOverwritten(const Access& access, Cell& cell) {
  constexpr size_t mostParameters = 256;
  Storage& storage = *slots[access.slot].storage;
  if (access.type != storage.element || storage.cellsPerElement() != 1 ||
      options.overlapping.size() > mostParameters)
    throw Unsupported("an argument that may overlap another is used as another type");
  size_t foreign = lastForeignStore[storage.number];
  int64_t element = storage.placeOf(cell);
  if (std::exchange(lastSharedAccess[&cell], outcome.sharedStores.size()) < foreign) {
    size_t number =
        (foreign * mostParameters + storage.number) * limits::interpreterCells + element;
    storage.write({&cell, 1}, access.type, arithmetic.domain->answer(number, access.type));
  }
  return element;
}

Value Evaluator::readAt(const Access& access, const Coordinates& at, int lane) {
  if (observer != nullptr) announce(access, at, false);
  std::span<Cell> cells = locate(access, at, lane, "load of");
  if (cells.empty()) return {};
  for (Cell& cell : cells) {
    if (clock.isConcurrent(cell.writtenAt)) race(access, at, "load of", "store", cell.writtenAt);
    if (device ? cell.stale.device : cell.stale.host)
      fault(FaultKind::StaleCopy,
            concat(describe(access, at, "load of"), " on ", device ? nameOf(*device) : "the host",
                   " finds a stale copy"));
    meetAtomics(access, at, cell, false);
    if (!access.isAtomic && !clock.isConcurrent(cell.readAt)) cell.readAt = clock.now();
  }
  if (mayOverlap(*slots[access.slot].storage)) forgetIfOverwritten(access, cells[0]);
  Value value = slots[access.slot].storage->read(cells, access.type, arithmetic);
  if (observer != nullptr) observer->complete(value);
  return value;
}

void Evaluator::writeAt(const Access& access, const Coordinates& at, int lane, Value value) {
  if (observer != nullptr) announce(access, at, true);
  std::span<Cell> cells = locate(access, at, lane, "store to");
  if (cells.empty()) return;
  Storage& storage = *slots[access.slot].storage;
  if (mayOverlap(storage)) {
    outcome.sharedStores.push_back(
        {storage.number, forgetIfOverwritten(access, cells[0]), guard, value, clock.depth()});
    for (size_t other = 0; other < lastForeignStore.size(); ++other)
      if (int(other) != storage.number) lastForeignStore[other] = outcome.sharedStores.size();
  }
  uint32_t contested = 0;
  Staleness others = storage.afterStoreOn(device);
  for (Cell& cell : cells) {
    if (clock.isConcurrent(cell.readAt)) race(access, at, "store to", "load", cell.readAt);
    meetAtomics(access, at, cell, true);
    if (clock.isConcurrent(cell.writtenAt) && access.isAtomic)
      race(access, at, "atomic update of", "store", cell.writtenAt);
    else if (clock.isConcurrent(cell.writtenAt))
      contested = cell.writtenAt;
    else if (!access.isAtomic)
      cell.writtenAt = clock.now();
    cell.writer = current;
    if (!guard.isTrue() && (device ? cell.stale.device : cell.stale.host))
      throw Unsupported("whether a copy is stale depends on the data");
    cell.stale = value.flaw == flaw::uninitialized && guard.isTrue() ? Staleness{} : others;
  }
  if (contested != 0 || !guard.isTrue()) {
    Value old = storage.read(cells, access.type, arithmetic);
    if (contested != 0 && accessedConditionally) race(access, at, "store to", "store", contested);
    // Racing stores do no harm if they agree; a shifted tail makes such pairs.
    if (contested != 0) {
      value =
          arithmetic.spoil(value, old.flawed(), old.isCertainlyFlawed() ? old.flaw : flaw::race);
      value = arithmetic.spoil(value, arithmetic.negation(arithmetic.same(access.type, old, value)),
                               flaw::race);
      if (value.flaw == flaw::race && outcome.firstRace.empty())
        outcome.firstRace = describeRace(access, at, "store to", "store", contested);
    }
    value = arithmetic.select(access.type, guard, value, old);
  }
  if (memoryHash) {
    auto hashOf = [&](Value held) {
      return llvm::hash_combine(storage.number, storage.placeOf(cells[0]), held.bits, held.term,
                                held.flaw);
    };
    *memoryHash ^= hashOf(storage.read(cells, access.type, arithmetic)) ^ hashOf(value);
  }
  storage.write(cells, access.type, value);
  if (observer != nullptr) observer->complete(value);
  ++slots[access.slot].usage.stores;
}

} // namespace plumb::internal
