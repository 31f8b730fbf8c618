#include "verifier/simulation/runner.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {

using Instruction = FlowGraph::Instruction;

Symbolic SharedMemory::load(Type type, Term epoch, Term buffer, Term index) {
  Terms& terms = prover.terms;
  auto [found, isNew] = functions.try_emplace({type.kind, type.bits});
  if (isNew)
    found->second = {terms.declare("memory", prover.scalars.symbolType(type)),
                     terms.declare("memory.unset", boolType)};
  return {prover.scalars.fromSymbol(type, terms.call(found->second.first, {epoch, buffer, index})),
          terms.call(found->second.second, {epoch, buffer, index})};
}

Runner::Runner(Prover& prover, const Function& function, SharedMemory& memory, bool isBefore)
    : SymbolicEvaluator(prover, function), graph(function, isBefore), memory(memory),
      isBefore(isBefore), needs{terms.truth(true), terms.truth(true)} {
  for (Type type : graph.types)
    blank.push_back(
        {prover.scalars.fromSymbol(type, terms.fresh("register", prover.scalars.symbolType(type))),
         terms.truth(false), terms.truth(false)});
  std::set<Location> open;
  std::set<Location> seen;
  findPassedHeads(locationOf(start()), open, seen);
  takeNeeds();
}

Runner::Location Runner::locationOf(const State& state) const {
  Location location{state.at, {}};
  for (unsigned flag : graph.flags.set_bits()) {
    const Register& held = state.registers[flag];
    bool isKnown = next(state).live[flag] && held.flawed.isFalse() && held.isUnset.isFalse();
    location.second.push_back(isKnown ? held.value.constant() : std::nullopt);
  }
  return location;
}

Runner::State Runner::stateAt(const Location& location) const {
  State state{location.first, blank};
  for (auto [flag, value] : llvm::zip(graph.flags.set_bits(), location.second))
    if (value)
      state.registers[flag].value =
          graph.types[flag].isBool() ? terms.truth(*value != 0) : terms.number(*value);
  return state;
}

std::set<Runner::Location> Runner::headsAfter(const Location& location) {
  constexpr size_t mostForks = 2000;
  std::set<Location> heads;
  std::set<Location> forks;
  std::vector<State> open{stateAt(location)};
  Term epoch = terms.number(0);
  for (bool hasMoved = false; !open.empty(); hasMoved = true) {
    State& state = open.back();
    Instruction::Kind kind = next(state).kind;
    if (Term condition = fork(state, epoch); condition.exists() && condition.constant()) {
      take(state, condition.isTrue());
    } else if (condition.exists()) {
      State other = state;
      take(state, true);
      take(other, false);
      // Ways that come to one fork with the same flags go on as one.
      std::array ways{std::move(state), std::move(other)};
      open.pop_back();
      for (State& way : ways)
        if (kind == Instruction::Head || forks.insert(locationOf(way)).second)
          open.push_back(std::move(way));
      prover.options.checkDeadline();
      if (forks.size() + open.size() > mostForks) throw Unsupported("it has too many paths");
    } else if (kind >= Instruction::Refuse || (kind == Instruction::Head && hasMoved)) {
      if (kind == Instruction::Head) heads.insert(locationOf(state));
      open.pop_back();
    } else if (next(state).isEvent()) {
      finishEvent(state, [&](size_t, Type type) { return terms.fresh("answer", type); });
    } else {
      step(state, epoch);
    }
    takeNeeds();
  }
  return heads;
}

void Runner::findPassedHeads(const Location& location, std::set<Location>& open,
                             std::set<Location>& seen) {
  constexpr size_t mostHeads = 300;
  if (open.contains(location)) passed.erase(location);
  if (!seen.insert(location).second) return;
  if (seen.size() > mostHeads) throw Unsupported("it has too many loops");
  passed.insert(location);
  open.insert(location);
  for (const Location& head : headsAfter(location)) findPassedHeads(head, open, seen);
  open.erase(location);
}

bool Runner::mayRecur(const State& state) const {
  return next(state).kind == Instruction::Head && !passed.contains(locationOf(state));
}

void Runner::enter(const State& state, Term epoch) {
  now = &state;
  epochNow = epoch;
  forgetShared();
  for (const Expr& variable : next(state).variables) {
    const Register& held = state.registers[graph.variables.at(variable)];
    bind(variable, Symbolic{held.value, held.flawed});
  }
}

Runner::Needs Runner::takeNeeds() {
  return std::exchange(needs, {terms.truth(true), terms.truth(true)});
}

Term Runner::steering(const Expr& e, Term active) {
  Symbolic value = evaluate(e);
  needs.defined = needs.defined && implies(active, !value.flawed);
  return value.value;
}

std::pair<Term, Term> Runner::identityAndSize(const Expr& buffer) {
  if (auto found = graph.allocations.find(buffer); found != graph.allocations.end()) {
    const FlowGraph::Allocation& allocation = found->second;
    if (allocation.isAlive)
      needs.defined = needs.defined && now->registers[*allocation.isAlive].value;
    if (allocation.isInRegisters) return {Term(), terms.number(allocation.count)};
    return {now->registers[allocation.first].value, now->registers[allocation.first + 1].value};
  }
  const Parameter* parameter = function.parameter(buffer);
  if (!parameter->dimensions.empty() && !parameter->isDense())
    throw Unsupported("it has an argument with padding");
  size_t place = parameter - function.parameters.data();
  Term size = terms.number(1);
  for (const SymbolicArgument::Dimension& d : prover.arguments[place].dimensions)
    size = size * d.extent;
  return {terms.number(-1 - Wide(place)), size};
}

Runner::Place Runner::placeOf(const Expr& access) {
  Term mask = steering(access.mask(), terms.truth(true));
  std::vector<Term> at;
  for (const Expr& index : access.indices()) at.push_back(steering(index, mask));
  Term earlier = std::exchange(needs.defined, terms.truth(true));
  auto [buffer, size] = identityAndSize(access.accessed());
  Term index = terms.number(0);
  TermBox box{{index, size - 1}};
  if (access.is(Op::Load)) {
    index = at[0];
  } else {
    const Parameter* parameter = function.parameter(access.accessed());
    if (parameter == nullptr) throw Unsupported("an allocation is accessed by coordinates");
    const SymbolicArgument& argument = prover.arguments[parameter - function.parameters.data()];
    box = boxOf(argument);
    for (auto [i, dimension] : llvm::zip(at, argument.dimensions))
      index = index + (i - dimension.min) * dimension.stride;
  }
  needs.defined = earlier && implies(mask, needs.defined && contains(terms, box, at));
  return {buffer, index, mask};
}

Runner::Register Runner::chosen(Type type, Term condition, const Register& a,
                                const Register& b) const {
  if (condition.constant()) return condition.isTrue() ? a : b;
  return {prover.scalars.select(type, condition, a.value, b.value),
          ite(condition, a.flawed, b.flawed), ite(condition, a.isUnset, b.isUnset)};
}

Runner::Register Runner::copied(const Expr& e) {
  auto [first, end] = graph.registersOf(e);
  if (first == end) {
    Symbolic value = evaluate(e);
    bool keepsBits = e.is(Op::Cast) && e.type().isInteger() && e[0].type().isInteger() &&
                     e.type().bits == e[0].type().bits;
    return {value.value, value.flawed, keepsBits ? copied(e[0]).isUnset : terms.truth(false)};
  }
  if (!e.isAccess()) return now->registers[first];
  Place place = placeOf(e);
  size_t start = graph.allocations.at(e.accessed()).first;
  Register held = now->registers[first];
  for (size_t i = first + 1; i < end; ++i)
    held = chosen(e.type(), isZero(place.index - Wide(i - start)), now->registers[i], held);
  held.flawed = held.flawed || !place.mask;
  return held;
}

Symbolic Runner::access(const Expr& e) {
  if (auto [first, end] = graph.registersOf(e); first != end) {
    Register held = copied(e);
    return {held.value, held.flawed};
  }
  Place place = placeOf(e);
  const Parameter* parameter = function.parameter(e.accessed());
  bool isConstant = parameter != nullptr && !parameter->isWritten() && !prover.overlap.any();
  Symbolic loaded =
      memory.load(e.type(), isConstant ? terms.number(0) : epochNow, place.buffer, place.index);
  // An allocation's element may be uninitialised, which AFTER cannot count on being poison.
  bool isSound = isConstant || (isBefore && parameter == nullptr);
  return {loaded.value, isSound ? !place.mask : loaded.flawed || !place.mask};
}

std::optional<size_t> Runner::undecidedFlag(const State& state) const {
  for (unsigned flag : graph.flags.set_bits())
    if (next(state).live[flag] && state.registers[flag].value.is(TermKind::Ite)) return flag;
  return std::nullopt;
}

Term Runner::fork(const State& state, Term epoch) {
  if (next(state).kind == Instruction::Head)
    if (std::optional<size_t> flag = undecidedFlag(state)) return state.registers[*flag].value[0];
  if (next(state).kind != Instruction::Branch) return {};
  enter(state, epoch);
  return steering(next(state).values[0], terms.truth(true));
}

void Runner::take(State& state, bool isFirstWay) const {
  if (next(state).kind == Instruction::Branch) {
    state.at = isFirstWay ? state.at + 1 : next(state).jump;
    return;
  }
  Term& value = state.registers[undecidedFlag(state).value_or(0)].value;
  value = value[isFirstWay ? 1 : 2];
}

void Runner::step(State& state, Term epoch) {
  const Instruction& instruction = next(state);
  const Expr& target = instruction.target;
  enter(state, epoch);
  if (instruction.kind == Instruction::Assign) {
    Register value = copied(instruction.values[0]);
    auto [first, end] = graph.registersOf(target);
    Term index = target.isAccess() ? placeOf(target).index : Term();
    // An index that names no register is undefined.
    for (size_t i = first; i < end; ++i)
      state.registers[i] = end == first + 1 ? value
                                            : chosen(target.type(), isZero(index - Wide(i - first)),
                                                     value, state.registers[i]);
  } else if (instruction.kind == Instruction::Assume) {
    bool isOfModel = instruction.stmt->as<Assume>()->kind == FaultKind::Unsupported;
    Term holds = steering(instruction.values[0], terms.truth(true));
    Term& all = isOfModel ? needs.modelled : needs.defined;
    all = all && holds;
  } else if (instruction.kind == Instruction::Count && isBefore) {
    needs.defined = needs.defined && hasFewTrips(evaluate(instruction.values[0]).value,
                                                 evaluate(instruction.values[1]).value);
  } else if (instruction.kind == Instruction::Forget || instruction.kind == Instruction::Free) {
    const FlowGraph::Allocation& allocation = graph.allocations.at(target);
    bool isFreed = instruction.kind == Instruction::Free;
    if (isFreed) identityAndSize(target);
    for (size_t i = allocation.first; !isFreed && i < allocation.first + allocation.count; ++i)
      state.registers[i] = {blank[i].value, terms.truth(!isBefore), terms.truth(isBefore)};
    if (allocation.isAlive)
      state.registers[*allocation.isAlive] = {terms.truth(!isFreed), terms.truth(false),
                                              terms.truth(false)};
  }
  state.at = instruction.kind == Instruction::Jump ? instruction.jump : state.at + 1;
}

Runner::Event Runner::eventAt(const State& state, Term epoch) {
  const Instruction& instruction = next(state);
  enter(state, epoch);
  Event event{concat(int{instruction.kind})};
  auto show = [&](Type type, const Register& held) {
    event.outline += ' ' + type.str();
    // BEFORE may yet compute with what it stores, and then poison would not do in its place.
    bool staysInRun = instruction.kind == Instruction::Store;
    event.values.push_back({prover.scalars.visible(type, held.value),
                            staysInRun ? held.flawed : held.flawed || held.isUnset});
  };
  if (instruction.kind == Instruction::Allocate) {
    event.outline += instruction.target.type().str();
    for (const Expr& extent : instruction.values)
      event.values.push_back(sound(steering(extent, terms.truth(true))));
    return event;
  }
  if (instruction.kind == Instruction::Store) {
    const Parameter* parameter = function.parameter(instruction.target.accessed());
    if (parameter != nullptr && !parameter->isWritten()) needs.defined = terms.truth(false);
    Place place = placeOf(instruction.target);
    event.values = {sound(place.buffer), sound(place.index)};
  }
  if (instruction.kind == Instruction::Call) {
    const Call& call = *instruction.stmt->as<Call>();
    event.outline += concat(' ', call.callee.size(), ' ', call.callee);
  }
  for (const Expr& value : instruction.values) {
    if (!value.is(Op::Buffer)) {
      show(value.type(), copied(value));
      continue;
    }
    // The callee can tell which of its buffers are one.
    event.outline +=
        concat(" &", llvm::find(instruction.values, value) - instruction.values.begin());
    if (Term identity = identityAndSize(value).first; identity.exists()) {
      event.values.push_back(sound(identity));
      continue;
    }
    const FlowGraph::Allocation& allocation = graph.allocations.at(value);
    for (size_t i = 0; i < allocation.count; ++i)
      show(value.type(), state.registers[allocation.first + i]);
    event.outline += ';';
  }
  return event;
}

void Runner::finishEvent(State& state, const std::function<Term(size_t, Type)>& answer) {
  const Instruction& instruction = next(state);
  auto known = [&](Term value) { return Register{value, terms.truth(false), terms.truth(false)}; };
  if (instruction.kind == Instruction::Allocate) {
    enter(state, terms.number(0));
    const FlowGraph::Allocation& allocation = graph.allocations.at(instruction.target);
    Term size = terms.number(1);
    for (const Expr& extent : instruction.values)
      size = size * maximum(evaluate(extent).value, terms.number(0));
    state.registers[allocation.first] = known(answer(0, i64));
    state.registers[allocation.first + 1] = known(size);
    if (allocation.isAlive) state.registers[*allocation.isAlive] = known(terms.truth(true));
  }
  size_t answers = 0;
  for (const Expr& value : instruction.values)
    if (auto given = graph.allocations.find(value);
        given != graph.allocations.end() && given->second.isInRegisters)
      for (size_t i = 0; i < given->second.count; ++i)
        state.registers[given->second.first + i] = known(prover.scalars.fromSymbol(
            value.type(), answer(answers++, prover.scalars.symbolType(value.type()))));
  ++state.at;
}

std::vector<Term> Runner::conditionsNear(const State& state, Term epoch) {
  constexpr size_t mostForks = 4;
  std::vector<Term> conditions;
  if (next(state).kind != Instruction::Head) return conditions;
  enter(state, epoch);
  for (const Expr& range : next(state).values) conditions.push_back(evaluate(range).value);
  std::vector<State> open{state};
  ++open[0].at;
  for (size_t forks = 0; !open.empty() && forks < mostForks;) {
    State& way = open.back();
    if (next(way).isEvent() || next(way).kind == Instruction::Head) {
      open.pop_back();
    } else if (Term condition = fork(way, epoch); !condition.exists()) {
      step(way, epoch);
    } else if (condition.constant()) {
      take(way, condition.isTrue());
    } else {
      ++forks;
      conditions.insert(conditions.end(), {condition, !condition});
      State other = way;
      take(way, true);
      take(other, false);
      open.push_back(std::move(other));
    }
  }
  takeNeeds();
  return conditions;
}

} // namespace plumb::internal
