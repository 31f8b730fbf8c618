// Host and device are two memories, but only the latest value of each element is kept, with a
// record of which copies lack it. Using such a copy is a fault.

#include "ir/error.h"
#include "ir/interp/machine.h"
#include "ir/semantics.h"

#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {

void Machine::perform(const Kernel& kernel, const Node& node) {
  llvm::SaveAndRestore inside(device, function.separateMemories ? std::optional(kernel.device)
                                                                : std::nullopt);
  execute(node.blocks[0]);
}

void Machine::perform(const Transfer& transfer, const Node& node) {
  if (!guard.isTrue()) throw Unsupported("whether a transfer runs depends on the data");
  Slot& slot = slots[node.buffers[0]];
  Storage& storage = *slot.storage;
  if (storage.freed)
    fault(FaultKind::Lifetime, concat("'", slot.name, "' is transferred after it was freed"));
  Moves moves = storage.residence.perform(transfer.kind, transfer.device);
  if ((moves.fetch || moves.send) && storage.deviceOnly)
    fault(FaultKind::Undefined,
          concat("'", slot.name, "' is copied, but has no storage on the host"));
  slot.usage.transfers += (moves.fetch ? 1 : 0) + (moves.send ? 1 : 0);
  if (!moves.fetch && !moves.replaceStorage && !moves.send) return;
  storage.forEachValue([&](Cell& cell) { cell.stale = moves.applyTo(cell.stale); });
  spend(storage.bytes() / 16);
}

void Machine::handOver(const Slot& slot, const char* to) {
  if (!function.separateMemories) return;
  Storage& storage = *slot.storage;
  storage.forEachValue([&](const Cell& cell) {
    if (storage.residence.allows(cell.stale)) return;
    if (current == nullptr) current = cell.writer;
    fault(FaultKind::StaleCopy,
          concat("'", slot.name, "' goes to ", to, " as ", storage.residence.describe(),
                 ", but its ",
                 cell.stale.host && !storage.residence.allowed().host ? "host" : "device",
                 " copy is stale"));
  });
}

Value Machine::nextAnswer(Type type) {
  size_t number = answers++;
  if (arithmetic.domain != nullptr) return arithmetic.domain->answer(number, type);
  if (auto given = inputs.answers.find(number); given != inputs.answers.end())
    return {arithmetic.fromMemory(type, given->second)};
  auto small = int(number * 37 % 101) + 1;
  return {type.isFloat() ? fromFloat(type, small) : fromInteger(type, small)};
}

void Machine::perform(const Call& call, const Node& node) {
  if (!guard.isTrue())
    throw Unsupported(concat("whether '", call.callee, "' is called depends on the data"));
  // To take each for a write of all that it is given would make such a loop seem to race.
  if (clock.depth() > 0)
    throw Unsupported(concat("'", call.callee, "' is called by iterations that run together"));
  auto forEachElement = [&](const Expr& buffer,
                            const std::function<void(const Access&, const Coordinates&)>& action) {
    Access access{slotOf(buffer), buffer.type(), true, 1};
    Storage& storage = *slots[access.slot].storage;
    if (slots[access.slot].window.argument != nullptr)
      throw Unsupported("a buffer that overlaps another is passed to a call");
    if (storage.freed)
      fault(FaultKind::Lifetime,
            concat("'", buffer.name(), "' is passed to '", call.callee, "' after it was freed"));
    for (int64_t i = 0; slots[access.slot].shift + Wide{i} * access.type.bytes() < storage.bytes();
         ++i) {
      spend(1);
      if (!storage.cellsAt(slots[access.slot].shift + Wide{i} * access.type.bytes(), access.type)
               .empty())
        action(access, {i});
    }
  };

  // Its record takes about as many bytes, so that a limit on work also limits memory.
  constexpr int workPerCall = 200;
  spend(workPerCall);
  Outcome::Called called{
      call.callee, {}, current, arithmetic.either(outcome.undefinedIf, outcome.refusedIf)};
  const auto* scalar = node.in.begin();
  for (const Expr& argument : call.arguments) {
    std::vector<Value>& seen =
        called.arguments.emplace_back(argument.type(), std::vector<Value>()).second;
    if (!argument.is(Op::Buffer)) {
      seen.push_back(registers[*scalar++]);
      continue;
    }
    Slot& slot = slots[slotOf(argument)];
    handOver(slot, "a callee");
    if (slot.storage->deviceOnly)
      fault(FaultKind::Undefined,
            concat("'", slot.name, "' is passed on, but has no storage on the host"));
    slot.storage->arriveAs({});
    forEachElement(argument, [&](const Access& access, const Coordinates& at) {
      seen.push_back(readAt(access, at, 0));
    });
  }
  outcome.calls.push_back(std::move(called));

  for (const Expr& argument : call.arguments) {
    if (!argument.is(Op::Buffer)) continue;
    Storage& storage = *slots[slotOf(argument)].storage;
    bool readOnly = storage.number < std::ssize(function.parameters) &&
                    !function.parameters[storage.number].isWritten();
    if (!readOnly)
      forEachElement(argument, [&](const Access& access, const Coordinates& at) {
        writeAt(access, at, 0, nextAnswer(access.type));
      });
  }
  if (!function.separateMemories) return;
  for (size_t slot : node.buffers) slots[slot].storage->arriveAs(inputs.afterCalls);
}

} // namespace plumb::internal
