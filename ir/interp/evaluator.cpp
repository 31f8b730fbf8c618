#include "ir/interp/evaluator.h"

#include "ir/combiner.h"
#include "ir/error.h"
#include "ir/semantics.h"

#include <algorithm>

namespace plumb::internal {

constexpr size_t usualRegisters = 256;

Outcome interpret(const Function& function, const Inputs& inputs, const RunOptions& options) {
  return function.isAlgorithm() ? runAlgorithm(function, inputs, options)
                                : runStatements(function, inputs, options);
}

Evaluator::Evaluator(const Function& function, const Inputs& inputs, const RunOptions& options)
    : function(function), inputs(inputs), arithmetic(options.domain, function.rules),
      observer(options.observer), options(options), lastForeignStore(options.overlapping.size()) {
  registers.reserve(usualRegisters);
  arithmetic.variesNaNs = options.variesNaNs;
  arithmetic.roundingNoise = options.roundingNoise;
  if (options.undefAs)
    arithmetic.undefAs = [&](Type type) {
      if (options.domain != nullptr) return options.domain->answer(undefAnswer(type), type);
      auto given = inputs.answers.find(undefAnswer(type));
      return Value{fromRaw(type, given != inputs.answers.end() ? given->second : *options.undefAs)};
    };
}

Outcome Evaluator::run() {
  if (options.domain != nullptr) options.domain->guard = &guard;
  outcome.reach.resize(function.parameters.size());
  bindArguments();
  try {
    execute();
    collectOutputs();
  } catch (const Stop&) {
    outcome.stmt = current;
  }
  outcome.overflowed = arithmetic.overflowed;
  outcome.rounded = arithmetic.rounded;
  outcome.narrowedUndef = arithmetic.narrowedUndef && function.rules.undefIsAValue;
  for (const Slot& slot : slots) {
    Outcome::Usage& total = outcome.usage[slot.name];
    total = {total.stores + slot.usage.stores, total.allocations + slot.usage.allocations,
             std::max(total.largestAllocation, slot.usage.largestAllocation),
             total.transfers + slot.usage.transfers};
  }
  return std::move(outcome);
}

void Evaluator::bindArguments() {
  auto bind = [&](const Expr& variable, Value value) {
    if (variable.is(Op::Var)) assign(registerOf(variable), value);
  };
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    const Argument& argument = inputs.arguments.at(i);
    if (!parameter.isBuffer()) {
      bind(parameter.symbol, argument.elements.at(0));
      continue;
    }
    for (size_t d = 0; d < parameter.dimensions.size(); ++d) {
      bind(parameter.dimensions[d].min, {uint64_t(argument.dimensions.at(d).min)});
      bind(parameter.dimensions[d].extent, {uint64_t(argument.dimensions[d].extent)});
      bind(parameter.dimensions[d].stride, {uint64_t(argument.dimensions[d].stride)});
    }
    std::shared_ptr<Storage> storage = newStorage(parameter.symbol.type());
    storage->holdArgument(argument);
    storage->alignment = parameter.symbol.type().bytes();
    storage->number = int(i);
    if (function.separateMemories) storage->arriveAs(argument.residence);
    spend(argument.elementCount());
    size_t slot = slotOf(parameter.symbol);
    slots[slot].storage = storage;
    if (observer != nullptr) observer->create(slots[slot].name, *storage, {});
  }
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const std::optional<Argument::Overlap>& overlap = inputs.arguments[i].overlap;
    if (!overlap) continue;
    Slot& host = slots[slotOf(function.parameters[overlap->with].symbol)];
    Slot& guest = slots[slotOf(function.parameters[i].symbol)];
    host.storage->extendWith(*guest.storage, overlap->offset);
    host.window = {&inputs.arguments[overlap->with], 0};
    guest.storage = host.storage;
    guest.shift = Wide{overlap->offset} * host.storage->element.bytes();
    guest.window = {&inputs.arguments[i], guest.shift};
  }
}

void Evaluator::collectOutputs() {
  outcome.buffers.resize(function.parameters.size());
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (!parameter.isWritten()) continue;
    const Argument& argument = inputs.arguments[i];
    const Slot& slot = slots[slotOf(parameter.symbol)];
    Storage& storage = *slot.storage;
    int64_t count = argument.elementCount();
    outcome.buffers[i].reserve(count);
    for (int64_t element = 0; element < count; ++element) {
      int64_t offset = 0;
      int64_t rest = element;
      for (const Argument::Dimension& d : argument.dimensions) {
        offset += rest % d.extent * d.stride;
        rest /= d.extent;
      }
      std::span<Cell> cells =
          storage.cellsAt(slot.shift + Wide{offset} * storage.element.bytes(), storage.element);
      outcome.buffers[i].push_back(
          {storage.read(cells, parameter.symbol.type(), arithmetic), cells[0].writer});
    }
  }
}

Evaluator::Register Evaluator::allocate(int count) {
  for (int i = 0; i < count; ++i) registers.emplace_back();
  return Register(registers.size() - count);
}

Evaluator::Register Evaluator::registerOf(const Expr& variable) {
  if (const Register* found = fixed.find(variable)) return *found;
  Register added = fixed.set(variable, allocate(variable.type().lanes));
  if (observer != nullptr) observer->declare(variable, added);
  return added;
}

size_t Evaluator::slotOf(const Expr& buffer) {
  if (const size_t* found = slotNumbers.find(buffer)) return *found;
  slots.push_back({buffer.name(), nullptr});
  return slotNumbers.set(buffer, slots.size() - 1);
}

Evaluator::Access Evaluator::compileAccess(const Expr& e, Code& code) {
  Access access{slotOf(e.accessed()),
                e.type().element(),
                e.is(Op::Load),
                e.alignment(),
                compile(e.mask(), code),
                e.mask().type().isVector(),
                {}};
  access.mayBePlain = observer == nullptr && arithmetic.domain == nullptr &&
                      !function.isAlgorithm() && access.type.bits == 8 * access.type.bytes();
  for (const Expr& index : e.indices()) access.indices.push_back(compile(index, code));
  return access;
}

Evaluator::Register Evaluator::compileAtomic(const Store& store, Access& target, Code& code) {
  std::optional<Op> combiner = combinerOf(store.value, store.target);
  auto mark = [&](Access& access) {
    access.mayBePlain = false;
    access.isAtomic = true;
    access.combiner = combiner;
  };
  size_t first = accesses.size();
  Register value = compile(store.value, code);
  for (Access& access : std::span(accesses).subspan(first))
    if (access.slot == target.slot) mark(access);
  mark(target);
  return value;
}

Evaluator::Register Evaluator::compile(const Expr& e, Code& code) {
  if (e.is(Op::Var)) return registerOf(e);
  if (e.is(Op::Const)) {
    Register r = registerOf(e);
    registers[r] = {e.bits()};
    return r;
  }
  if (const Register* found = compiled.find(e)) return *found;
  Instruction instruction{e.op(), kindOf(e), e.type(), e[0].type().element()};
  if (e.isAccess() || e.is(Op::Address)) {
    accesses.push_back(e.isAccess() ? compileAccess(e, code) : Access{slotOf(e[0])});
    instruction.in[0] = Register(accesses.size() - 1);
  } else {
    instruction.overflow = function.overflowOf(e);
    instruction.freedom = uint8_t(e.bits());
    for (size_t i = 0; i < e.operands().size(); ++i) instruction.in.at(i) = compile(e[i], code);
    if (e.operands().size() == 1) instruction.in[1] = instruction.in[0];
  }
  instruction.result = allocate(e.type().lanes);
  code.push_back(instruction);
  return compiled.set(e, instruction.result);
}

void Evaluator::poll() {
  nextPoll = outcome.work + (1 << 14);
  if (outcome.work > options.maxWork) throw TooLarge("the run is too long to interpret");
  if (options.poll) options.poll();
}

Value Evaluator::addressOf(const Slot& slot) {
  const Storage& storage = *slot.storage;
  outcome.tookAllocationAddress |= storage.number >= int(function.parameters.size());
  Value base{(uint64_t(storage.number + 1) << 36U) + storage.alignment};
  if (arithmetic.domain != nullptr)
    base = arithmetic.domain->address(storage.number);
  else if (auto given = inputs.addresses.find(storage.number); given != inputs.addresses.end())
    base.bits = given->second - given->second % storage.alignment;
  return arithmetic.apply(Op::Add, u64, u64, base, {uint64_t(slot.shift)});
}

void Evaluator::undefinedIf(Value condition) {
  if (!outcome.refusedIf.isFalse())
    condition = arithmetic.both(condition, arithmetic.negation(outcome.refusedIf));
  outcome.undefinedIf = arithmetic.either(outcome.undefinedIf, arithmetic.both(guard, condition));
}

void Evaluator::fault(FaultKind kind, const std::string& message) {
  if (!guard.isTrue()) {
    undefinedIf({1});
    return;
  }
  outcome.status = Outcome::Faulted;
  outcome.kind = kind;
  outcome.message = message;
  throw Stop{};
}

Value Evaluator::steering(Value value, const char* use) {
  if (value.isCertainlyFlawed())
    fault(flaw::kindOf(value.flaw), concat(flaw::describe(value.flaw), " is used as ", use));
  else if (value.flaw != flaw::none)
    undefinedIf(value.flawed());
  return value.sound();
}

Wide Evaluator::concrete(Register r, Type type, const char* use) {
  Value value = steering(registers[r], use);
  if (value.isSymbolic()) throw Unsupported(concat(use, " depends on the data"));
  return toInteger(type, value.bits);
}

} // namespace plumb::internal
