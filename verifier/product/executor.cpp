#include "verifier/product/executor.h"

#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {

using Instruction = Graph::Instruction;

World::World(Prover& prover, const Function& before, const Graph& graph, const Graph& after,
             bool isSparing)
    : prover(prover), terms(prover.terms), normalForm(terms, prover.scalars),
      facts(prover, normalForm, isSparing), memory(prover, facts, before, graph, after),
      isLoose(llvm::any_of(after.nodes, [](const Graph::Node& node) {
        return llvm::any_of(node.code, [](const Instruction& each) { return each.looseness != 0; });
      })) {
  for (const Parameter& parameter : before.parameters)
    isPoison.push_back(llvm::is_contained(graph.mayBePoison, parameter.symbol)
                           ? terms.fresh(parameter.symbol.name() + ".poison", boolType)
                           : terms.truth(false));
}

Term World::unknown(const std::string& name, Type type) {
  return prover.scalars.fromSymbol(type, terms.fresh(name, prover.scalars.symbolType(type)));
}

Term World::loosened(Term value, Type type, unsigned flags) {
  if (!isLoose) return value;
  Scalars& scalars = prover.scalars;
  Term bits =
      scalars.apply(Op::Uninterpreted, u64, u64, scalars.visible(type, value), terms.number(flags));
  return scalars.fromSymbol(type, wrap(bits, scalars.symbolType(type)));
}

Term World::choice(size_t number, Type type) {
  Term& chosen = choices[{number, type.str()}];
  return chosen.exists() ? chosen : chosen = unknown("frozen", type);
}

std::shared_ptr<const World::Choices> World::choicesIn(std::span<const Symbolic> values) const {
  if (frozenValues.empty()) return nullptr;
  std::vector<Term> held;
  for (const Symbolic& each : values)
    if (each.value.exists()) held.push_back(each.value);
  auto found = std::make_shared<Choices>();
  for (Term part : partsOf(held))
    if (auto frozen = frozenValues.find(part); frozen != frozenValues.end())
      (*found)[{frozen->second.value->id, frozen->second.flawed->id}] = part;
  return found;
}

Term Executor::Run::isDefined() const {
  std::vector<Term> all;
  for (const auto& [line, conditions] : needs) llvm::append_range(all, conditions);
  return allOf(*reaches->owner, all);
}

/// One run of a segment.
class Executor::Pass {
public:
  Pass(Executor& side, const State& from, std::optional<size_t> end, Mode mode)
      : side(side), world(side.world), terms(side.terms), flow(side.flow), from(from), end(end),
        mode(mode), isSurvey(mode >= Survey), assumes(mode == Informed && side.isBefore),
        result{{end.value_or(0), {}, from.memory}, terms.truth(true), terms.truth(true)} {}

  Run run() && {
    const Route& route = side.routeOf(from.at, isSurvey ? std::nullopt : end);
    nodes = route.nodes;
    if (isSurvey) {
      nodes.clear();
      llvm::append_range(nodes, flow.loops.at(from.at).nodes.set_bits());
    }
    arrivals[from.at].push_back({terms.truth(true), from.values});
    for (size_t at : nodes) {
      if (arrivals[at].empty()) continue;
      now = side.merged(std::move(arrivals[at]), at);
      // No edge has gone past it, so every run that ends as asked comes here.
      if (furthest <= at) now.guard = terms.truth(true);
      if (isSurvey && at != from.at && flow.loops.contains(at))
        now.values = side.withUnknownTrip({at, std::move(now.values)}).values;
      if (const auto& call = flow.graph.nodes[at].call; call && isSurvey)
        for (const Expr& each : call->results)
          now.values[flow.numbers.at(each)] = side.sound(world.unknown("returned", each.type()));
      nextChoice = isSurvey ? world.unusedChoices() : from.nextChoice + route.freezesBefore.at(at);
      for (auto [i, instruction] : llvm::enumerate(flow.graph.nodes[at].code))
        perform(instruction, {at, i});
      leave(at);
    }
    if (end && ends.empty()) reach(terms.truth(false));
    if (end && !ends.empty()) result.end.values = side.merged(std::move(ends), *end).values;
    for (auto [variable, value] : llvm::enumerate(result.end.values))
      if (!flow.live[result.end.at][variable]) value = {};
    result.end.nextChoice = from.nextChoice + route.freezes;
    result.end.hoistedChoices = from.hoistedChoices;
    result.end.isCalling = end && flow.graph.nodes[*end].call;
    return std::move(result);
  }

private:
  using Place = std::pair<size_t, size_t>;

  Symbolic valueOf(const Expr& e) { return side.valueOf(e, now.values); }
  [[nodiscard]] bool isWanted(const Expr& variable) const {
    if (mode == SurveyOfCounters) return variable && flow.feedsNextTrip[flow.numbers.at(variable)];
    return (mode != SurveyOfBranches && mode != Branches) ||
           (variable && flow.steersBranch[flow.numbers.at(variable)]);
  }

  void need(Term condition, int line, bool isDetail = true) {
    Term guarded = implies(now.guard, condition);
    if (guarded.isTrue()) return;
    result.needs[line].push_back(guarded);
    if (assumes) world.facts.assume(guarded, isDetail);
  }

  void reach(Term condition) {
    if (mode == Informed) condition = world.facts.withoutWraps(condition);
    result.reaches = result.reaches && condition;
    if (assumes) world.facts.assume(condition);
  }

  void noteComparison(Expr e, Symbolic value, Place place) {
    while (e.is(Op::PoisonIf)) e = Expr(e[1]);
    if (e.op() < Op::Eq || e.op() > Op::Le) return;
    Seen& seen = result.seen[place] = {value, now.guard, e[0].type()};
    if (!e[0].type().isInteger()) return;
    seen.left = valueOf(e[0]).value;
    seen.right = valueOf(e[1]).value;
  }

  Symbolic access(const Instruction& instruction, Place place) {
    Type type = instruction.accessed();
    if (mode >= SurveyOfCounters) return side.sound(world.unknown("loaded", type));
    Symbolic mask = valueOf(instruction.mask);
    Symbolic offset = valueOf(instruction.offset);
    Symbolic object = instruction.object ? valueOf(instruction.object) : side.sound({});
    MemoryModel::Buffer buffer = instruction.object ? world.memory.bufferOf(object.value)
                                                    : side.bufferOf(instruction.buffer);
    Region& region = result.end.memory[buffer.region];
    need(!mask.flawed && implies(mask.value, !offset.flawed && !object.flawed &&
                                                 world.memory.isStillThere(region, buffer)),
         instruction.line);
    if (mode == Informed)
      offset.value = world.normalForm.of(world.facts.withoutWraps(offset.value));
    Access access{buffer.region,
                  buffer.address + offset.value,
                  now.guard && mask.value,
                  type,
                  instruction.kind == Instruction::Store,
                  instruction.aliasClass,
                  instruction.line,
                  buffer.address,
                  buffer.object,
                  instruction.part};
    if (mode == Informed && !side.isBefore && !world.facts.isSparing)
      access.address = world.memory.alignedWithWitnesses(access);
    if (assumes && world.facts.isSparing) world.addresses.note(access.address, !end);
    if (mode == Informed && !side.isBefore && world.facts.isSparing)
      access.address = world.addresses.equalOf(access.address, access.guard && !offset.flawed);
    if (assumes) world.memory.witness(access);
    need(implies(
             mask.value,
             TermInterval{buffer.address, buffer.address + buffer.size - access.bytes()}.contains(
                 access.address)),
         instruction.line);
    result.accesses.push_back(access);
    if (isSurvey) return side.sound(world.unknown("loaded", type));
    if (access.isStore) {
      Symbolic stored = valueOf(instruction.value);
      if (mode == Informed && world.facts.isSparing)
        stored = world.memory.alignedWithBefore(region, access, stored, side.isBefore);
      world.memory.write(region, access, stored);
      return {};
    }
    Symbolic loaded = world.memory.read(region, access, mode == Informed);
    if (instruction.part != Graph::Part::Bytes ||
        (flow.steers[flow.numbers.at(instruction.variable)] && !flow.isInLoop(place.first)))
      for (Term term : {loaded.value, loaded.flawed}) {
        world.facts.treatAsUnknown(term);
        world.facts.treatAsUnknown(world.normalForm.of(term));
      }
    result.seen[place] = {loaded, access.guard, type, access.address, {}, true};
    return loaded;
  }

  void forget(const Instruction& instruction) {
    const MemoryModel::Buffer& buffer = side.bufferOf(instruction.buffer);
    world.memory.write(result.end.memory[buffer.region],
                       {.region = buffer.region,
                        .address = buffer.address,
                        .guard = now.guard,
                        .type = u8,
                        .isStore = true,
                        .line = instruction.line,
                        .base = buffer.address,
                        .object = buffer.object,
                        .forgotten = int64_t(buffer.size->value)},
                       side.sound(terms.number(0)));
  }

  void perform(const Instruction& instruction, Place place) {
    if (!isWanted(instruction.variable)) return;
    if (instruction.kind == Instruction::Forget) return forget(instruction);
    Symbolic value =
        instruction.isAccess() ? access(instruction, place) : valueOf(instruction.value);
    if (instruction.kind == Instruction::Assume)
      need(!value.flawed && value.value, instruction.line);
    if (!instruction.variable) return;
    size_t variable = flow.numbers.at(instruction.variable);
    if (instruction.kind == Instruction::StartOf)
      value.value = world.memory.bufferOf(value.value).address;
    if (instruction.kind == Instruction::SizeOf)
      value.value = world.memory.bufferOf(value.value).size;
    if (Type type = flow.typeOf(variable); instruction.kind == Instruction::Freeze) {
      Term chosen = world.choice(nextChoice++, type);
      if (from.hoistedChoices)
        if (auto hoisted = from.hoistedChoices->find({value.value->id, value.flawed->id});
            hoisted != from.hoistedChoices->end() && hoisted->second->type == chosen->type &&
            hoisted->second->max == chosen->max)
          chosen = hoisted->second;
      if (mode == Informed && !side.isBefore) world.noteChoice(chosen, value);
      // Where AFTER has no choice to make, BEFORE's is best made to match what AFTER has.
      if (mode == Informed && !side.isBefore)
        world.facts.assume(value.flawed || same(world.prover.scalars.visible(type, chosen),
                                                world.prover.scalars.visible(type, value.value)));
      value = side.sound(world.prover.scalars.select(type, value.flawed, chosen, value.value));
    }
    if (instruction.looseness != 0)
      value.value = world.loosened(value.value, flow.typeOf(variable), instruction.looseness);
    if (instruction.kind == Instruction::Assign && flow.steersBranch[variable])
      noteComparison(instruction.value, value, place);
    if (mode == Informed && world.facts.isSparing && side.isBefore)
      world.sweeper.note(value.value, !end);
    if (mode == Informed && world.facts.isSparing && !side.isBefore &&
        instruction.kind != Instruction::Load)
      value.value = world.sweeper.equalOf(value.value, now.guard && !value.flawed);
    now.values[variable] = value;
  }

  void leave(size_t at) {
    const Graph::Node& node = flow.graph.nodes[at];
    std::vector<std::pair<const Graph::Edge*, Term>> ways;
    Term staysOnRoute = terms.truth(true);
    auto isEnd = [&](size_t target) { return isSurvey ? target == from.at : flow.isCut(target); };
    for (const Graph::Edge& edge : node.edges) {
      Symbolic condition = valueOf(edge.condition);
      need(!condition.flawed, node.line, false);
      result.branchesAreDefined =
          result.branchesAreDefined && implies(now.guard, !condition.flawed);
      bool isOnRoute = isEnd(edge.target)
                           ? !end || edge.target == *end
                           : edge.target > at && std::ranges::binary_search(nodes, edge.target);
      if (!isOnRoute) staysOnRoute = staysOnRoute && !condition.value;
      if (isOnRoute && !condition.value.isFalse()) ways.emplace_back(&edge, condition.value);
    }
    reach(implies(now.guard, staysOnRoute));
    for (auto [edge, condition] : ways) {
      furthest = std::max(furthest, isEnd(edge->target) ? SIZE_MAX : edge->target);
      if (isEnd(edge->target) && !end) continue;
      Arrival& way =
          (isEnd(edge->target) ? ends : arrivals[edge->target])
              .emplace_back(Arrival{ways.size() == 1 ? now.guard : now.guard && condition,
                                    ways.size() == 1 ? std::move(now.values) : now.values});
      std::vector<Symbolic> moved;
      for (const Let& move : edge->moves)
        moved.push_back(isWanted(move.var) ? side.valueOf(move.value, way.values) : Symbolic());
      for (auto [move, value] : llvm::zip(edge->moves, moved))
        way.values[flow.numbers.at(move.var)] = value;
    }
  }

  Executor& side;
  World& world;
  Terms& terms;
  const Flow& flow;
  const State& from;
  std::optional<size_t> end;
  Mode mode;
  bool isSurvey, assumes;
  Run result;
  std::vector<size_t> nodes;
  std::map<size_t, std::vector<Arrival>> arrivals;
  std::vector<Arrival> ends;
  Arrival now;
  size_t furthest = 0, nextChoice = 0;
};

Executor::Executor(World& world, const Function& function, const Graph& graph, bool isBefore)
    : SymbolicEvaluator(world.prover, function), flow(graph), isBefore(isBefore), world(world) {
  for (auto [object, buffer] : llvm::zip(graph.objects, world.memory.buffers))
    buffers[object.buffer] = &buffer;
}

Executor::Arrival Executor::merged(std::vector<Arrival> ways, size_t at) {
  Arrival all = std::move(ways.back());
  for (const Arrival& way : llvm::drop_begin(llvm::reverse(ways))) {
    all.guard = all.guard || way.guard;
    for (size_t variable : flow.live[at].set_bits()) {
      Symbolic& held = all.values[variable];
      const Symbolic& own = way.values[variable];
      if (!held.value.exists() || !own.value.exists()) continue;
      if (own.value != held.value)
        held.value = world.normalForm.of(
            world.prover.scalars.select(flow.typeOf(variable), way.guard, own.value, held.value));
      held.flawed = ite(way.guard, own.flawed, held.flawed);
    }
  }
  return all;
}

Term Executor::address(const Expr& buffer) { return buffers.at(buffer)->address; }

Executor::State Executor::start() {
  State state{0, std::vector<Symbolic>(flow.variables.size()), world.memory.initial};
  // BEFORE may give an uninitialised variable any one value. AFTER can count on none.
  for (size_t variable : flow.live[0].set_bits())
    state.values[variable] = {world.unknown("undef", flow.typeOf(variable)),
                              terms.truth(!isBefore)};
  auto give = [&](const Expr& variable, Symbolic value) {
    if (auto found = flow.numbers.find(variable); found != flow.numbers.end())
      state.values[found->second] = value;
  };
  for (auto [parameter, argument, isPoison] :
       llvm::zip(function.parameters, prover.arguments, world.isPoison))
    give(parameter.symbol, {argument.value, isPoison});
  for (const Graph::Object& object : flow.graph.objects)
    give(object.size, sound(buffers.at(object.buffer)->size));
  return state;
}

Symbolic Executor::valueOf(const Expr& e, const std::vector<Symbolic>& values) {
  if (e.is(Op::Var)) return values[flow.usedBy(e)[0]];
  llvm::SmallVector<Term> inputs;
  for (size_t variable : flow.usedBy(e))
    inputs.append({values[variable].value, values[variable].flawed});
  Evaluation& last = latest[e];
  if (last.value.value.exists() && std::ranges::equal(inputs, last.inputs)) return last.value;
  for (size_t variable : flow.usedBy(e)) bind(flow.variables[variable], values[variable]);
  Symbolic value = evaluate(e);
  last = {{inputs.begin(), inputs.end()},
          {world.normalForm.of(value.value), world.normalForm.of(value.flawed)}};
  return last.value;
}

const Executor::Route& Executor::routeOf(size_t cut, std::optional<size_t> end) {
  auto [found, isNew] = routes.try_emplace({cut, end});
  Route& route = found->second;
  if (!isNew) return route;
  route.nodes = flow.segment(cut, end);
  for (size_t at : flow.segment(cut)) {
    route.freezesBefore[at] = route.freezes;
    route.freezes +=
        std::ranges::count(flow.graph.nodes[at].code, Instruction::Freeze, &Instruction::kind);
    route.branchesOnLoads |= llvm::any_of(flow.graph.nodes[at].code, [&](const Instruction& each) {
      return each.kind == Instruction::Load && flow.steersBranch[flow.numbers.at(each.variable)];
    });
  }
  return route;
}

Executor::Run Executor::run(const State& from, std::optional<size_t> end, Mode mode) {
  prover.options.checkDeadline();
  if (const Route& route = routeOf(from.at, end);
      mode == Branches && (route.branchesOnLoads || route.freezes > 0))
    mode = Rough;
  return Pass(*this, from, end, mode).run();
}

std::set<size_t> Executor::regionsWrittenIn(size_t header) const {
  std::set<size_t> regions;
  for (const Expr& buffer : flow.loops.at(header).written)
    regions.insert(buffer ? buffers.at(buffer)->region : 0);
  return regions;
}

Executor::State Executor::withUnknownTrip(State state) {
  for (size_t variable : flow.loops.at(state.at).carried)
    state.values[variable] =
        sound(world.unknown(flow.variables[variable].name(), flow.typeOf(variable)));
  return state;
}

std::map<size_t, Symbolic> Executor::valuesOnExit(const State& state) {
  const Flow::Loop& loop = flow.loops.at(state.at);
  std::vector<Symbolic> values = state.values;
  const Graph::Edge* way = nullptr;
  for (size_t at : loop.nodes.set_bits())
    for (const Graph::Edge& edge : flow.graph.nodes[at].edges) {
      if (!loop.nodes[edge.target]) way = &edge;
      if (edge.target != state.at) continue;
      for (const Let& move : edge.moves)
        if (move.value.is(Op::Var))
          values[flow.numbers.at(move.value)] = state.values[flow.numbers.at(move.var)];
    }
  std::map<size_t, Symbolic> found;
  auto assign = [&](const Expr& variable, const Expr& value) {
    size_t number = flow.numbers.at(variable);
    if (llvm::all_of(flow.usedBy(value), [&](size_t used) { return values[used].value.exists(); }))
      found[number] = values[number] = valueOf(value, values);
  };
  while (way != nullptr && !flow.isCut(way->target)) {
    const Graph::Node& node = flow.graph.nodes[way->target];
    for (const Let& move : way->moves) assign(move.var, move.value);
    for (const Instruction& instruction : node.code)
      if (instruction.kind <= Instruction::Freeze) assign(instruction.variable, instruction.value);
    way = node.edges.size() == 1 ? node.edges.data() : nullptr;
  }
  return found;
}

} // namespace plumb::internal::product
