#include "ir/interp/machine.h"

#include "ir/error.h"
#include "ir/semantics.h"
#include "ir/walk.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <bit>

namespace plumb::internal {

Outcome runStatements(const Function& function, const Inputs& inputs, const RunOptions& options) {
  return Machine(function, inputs, options).run();
}

void Machine::execute() {
  execute(compile(function.statements()));
  current = nullptr;
  for (const Parameter& parameter : function.parameters)
    if (parameter.isBuffer()) handOver(slots[slotOf(parameter.symbol)], "the caller");
}

std::vector<Machine::Node> Machine::compile(const Block& block) {
  std::vector<Node> nodes(block.size());
  for (size_t i = 0; i < block.size(); ++i) {
    const Stmt& stmt = block[i];
    Node& node = nodes[i];
    node.stmt = &stmt;
    startCode();
    if (const auto* store = stmt.as<Store>()) {
      node.target = compileAccess(store->target, node.code);
      node.in.push_back(store->isAtomic ? compileAtomic(*store, node.target, node.code)
                                        : Evaluator::compile(store->value, node.code));
    } else if (const auto* let = stmt.as<Let>()) {
      node.in.push_back(Evaluator::compile(let->value, node.code));
    } else {
      for (const Expr& e : expressionsOf(stmt))
        if (e.is(Op::Buffer))
          node.buffers.push_back(slotOf(e));
        else
          node.in.push_back(Evaluator::compile(e, node.code));
    }
    Expr bound = boundBy(stmt);
    if (bound && bound.is(Op::Var))
      node.variable = registerOf(bound);
    else if (bound)
      node.slot = slotOf(bound);
    if (stmt.as<Allocate>()) node.number = int(function.parameters.size()) + allocations++;
    hasRealizations |= stmt.as<Realize>() != nullptr;
    node.waits = stmt.as<Barrier>() != nullptr;
    for (const Block* nested : blocksOf(stmt))
      node.waits |= std::ranges::any_of(node.blocks.emplace_back(compile(*nested)), &Node::waits);
  }
  return nodes;
}

void Machine::execute(const Node& node) {
  reach(node);
  Evaluator::run(node.code);
  if (const auto* let = node.stmt->as<Let>()) return perform(*let, node);
  if (const auto* store = node.stmt->as<Store>()) return perform(*store, node);
  std::visit([&](const auto& stmt) { perform(stmt, node); }, node.stmt->node);
}

void Machine::execute(const std::vector<Node>& nodes) {
  bool holdsStorage = false;
  for (const Node& node : nodes) {
    execute(node);
    holdsStorage |= node.stmt->as<Allocate>() != nullptr || node.stmt->as<Realize>() != nullptr;
  }
  if (holdsStorage) leave(nodes);
}

void Machine::leave(const std::vector<Node>& nodes) {
  for (const Node& node : nodes)
    if (node.stmt->as<Allocate>() || node.stmt->as<Realize>()) release(*slots[node.slot].storage);
}

void Machine::release(Storage& storage) {
  storage.release();
  if (observer != nullptr) observer->release(storage);
}

void Machine::startIteration(const Node& loop, Wide number) {
  if (observer != nullptr) observer->reach(*loop.stmt);
  assign(loop.variable, {fromInteger(loop.stmt->as<For>()->var.type(), number)});
  spend(1);
}

std::pair<Wide, Wide> Machine::rangeOf(const Node& loop) {
  Type type = loop.stmt->as<For>()->var.type();
  return {concrete(loop.in[0], type, "a loop's bound"),
          concrete(loop.in[1], type, "a loop's bound")};
}

void Machine::perform(const For& loop, const Node& node) {
  if (loop.kind == LoopKind::GpuThread) {
    runThreads(node);
    return;
  }
  auto [begin, end] = rangeOf(node);
  bool concurrent = isConcurrent(loop.kind);
  if (concurrent)
    clock.enterLoop([&](size_t i) {
      return concat(loop.kind == LoopKind::GpuBlock ? "block " : "iteration ", loop.var.name(),
                    " = ", toString(begin + i));
    });
  for (Wide i = begin; i < end; ++i) {
    if (concurrent) clock.startIteration();
    startIteration(node, i);
    execute(node.blocks[0]);
  }
  if (concurrent) clock.leaveLoop();
}

void Machine::perform(const Let& let, const Node& node) {
  for (int lane = 0; lane < let.var.type().lanes; ++lane)
    assign(node.variable + lane, registers[node.in[0] + lane]);
}

void Machine::perform(const Store& store, const Node& node) {
  for (int lane = 0; lane < store.value.type().lanes; ++lane)
    Evaluator::store(node.target, lane, registers[node.in[0] + lane]);
}

void Machine::perform(const If& /*branch*/, const Node& node) {
  Value condition = steering(registers[node.in[0]], "a branch's condition");
  if (!condition.isSymbolic()) {
    execute(node.blocks[condition.isTrue() ? 0 : 1]);
    return;
  }
  for (size_t arm = 0; arm < 2; ++arm) {
    llvm::SaveAndRestore narrowed(
        guard, arithmetic.both(guard, arm == 0 ? condition : arithmetic.negation(condition)));
    if (!guard.isFalse()) execute(node.blocks[arm]);
  }
}

void Machine::perform(const While& /*loop*/, const Node& node) {
  constexpr int mostSymbolicTrips = 40;
  llvm::SaveAndRestore outer(guard);
  if (arithmetic.domain == nullptr && !memoryHash && !hasRealizations) memoryHash = 0;
  // Brent's search for a cycle: each state is compared with that at the last power of two.
  std::optional<std::pair<uint64_t, size_t>> earlier;
  int symbolicTrips = 0;
  for (uint64_t trip = 1;; ++trip) {
    Value condition = steering(registers[node.in[0]], "a loop's condition");
    guard = condition.isSymbolic() ? arithmetic.both(guard, condition)
            : condition.isTrue()   ? guard
                                   : Value{};
    if (guard.isFalse()) return;
    if (condition.isSymbolic() && ++symbolicTrips > mostSymbolicTrips)
      throw Unsupported("how long a while loop runs depends on the data");
    if (memoryHash) {
      std::pair state(*memoryHash, outcome.calls.size());
      if (earlier == state)
        fault(FaultKind::Endless,
              concat("a loop never ends: trip ", trip, " starts as an earlier one did"));
      if (std::has_single_bit(trip)) earlier = state;
    }
    execute(node.blocks[0]);
    reach(node);
    Evaluator::run(node.code);
  }
}

void Machine::perform(const Produce& /*produce*/, const Node& node) { execute(node.blocks[0]); }

void Machine::hold(const Node& node, const std::shared_ptr<Storage>& storage) {
  Slot& slot = slots[node.slot];
  slot.storage = storage;
  storage->inKernel = device.has_value();
  slot.shift = 0;
  int64_t elements = storage->bytes() / storage->element.bytes();
  ++slot.usage.allocations;
  slot.usage.largestAllocation = std::max(slot.usage.largestAllocation, elements);
  spend(elements / 4);
  if (observer == nullptr) return;
  std::vector<int64_t> extents;
  if (node.stmt->as<Allocate>() != nullptr)
    for (Register extent : node.in) extents.push_back(int64_t(registers[extent].bits));
  observer->create(slot.name, *storage, extents);
}

void Machine::perform(const Realize& realize, const Node& node) {
  std::vector<Storage::Dimension> box;
  const auto* next = node.in.begin();
  for (const auto& [bounds, fold] : realize.dimensions) {
    Storage::Dimension d{0, 0, 0, false};
    if (bounds.min) {
      auto min = int64_t(concrete(*next++, i32, "a bound of storage"));
      d = {min, int64_t(concrete(*next++, i32, "a bound of storage")) - min + 1};
    }
    box.push_back(fold != 0 ? Storage::Dimension{0, fold, 0, true, true} : d);
  }
  std::shared_ptr<Storage> storage = newStorage(realize.buffer.type());
  storage->holdBox(std::move(box));
  hold(node, storage);
}

void Machine::perform(const Allocate& allocate, const Node& node) {
  Wide count = 1;
  for (Register extent : node.in)
    count = std::min(count * std::max<Wide>(concrete(extent, i64, "an allocation's size"), 0),
                     Wide{1} << 60U);
  std::shared_ptr<Storage> storage = newStorage(allocate.buffer.type());
  storage->holdElements(count);
  storage->alignment = allocate.alignment;
  storage->number = node.number;
  storage->deviceOnly = allocate.memory == Memory::Device;
  hold(node, storage);
}

void Machine::perform(const View& /*view*/, const Node& node) {
  slots[node.slot].storage = slots[node.buffers[0]].storage;
  slots[node.slot].window = slots[node.buffers[0]].window;
  slots[node.slot].shift =
      slots[node.buffers[0]].shift + concrete(node.in[0], i64, "a view's shift");
}

void Machine::perform(const Free& free, const Node& node) {
  Storage& storage = *slots[node.buffers[0]].storage;
  if (storage.freed)
    fault(FaultKind::Lifetime, concat("'", free.buffer.name(), "' is freed twice"));
  release(storage);
}

void Machine::perform(const Require& require, const Node& node) {
  if (require.isAssertion && (registers[node.in[0]].isSymbolic() || !guard.isTrue())) {
    Value holds = steering(registers[node.in[0]], "an assertion");
    Value goesOn = arithmetic.either(outcome.undefinedIf, holds);
    outcome.refusedIf =
        arithmetic.either(outcome.refusedIf, arithmetic.both(guard, arithmetic.negation(goesOn)));
    return;
  }
  if (concrete(node.in[0], boolType, require.isAssertion ? "an assertion" : "a requirement") != 0)
    return;
  if (!guard.isTrue()) throw Unsupported("a requirement depends on the data");
  std::string message = require.message;
  for (size_t i = 0, at = 0;
       i < require.values.size() && (at = message.find("{}", at)) != std::string::npos; ++i)
    message.replace(at, 2, showScalar(require.values[i].type(), registers[node.in[i + 1]].bits));
  outcome.status = Outcome::Refused;
  outcome.message = message;
  throw Stop{};
}

void Machine::perform(const Assume& assume, const Node& node) {
  Value holds = steering(registers[node.in[0]], "a condition");
  if (assume.kind == FaultKind::Unsupported && !holds.isTrue()) throw Unsupported(assume.message);
  if (holds.isSymbolic())
    undefinedIf(arithmetic.negation(holds));
  else if (holds.isFalse())
    fault(assume.kind, assume.message);
}

void Machine::perform(const Return& /*result*/, const Node& node) {
  for (Register r : node.in) outcome.results.push_back(registers[r]);
}

} // namespace plumb::internal
