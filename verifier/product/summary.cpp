#include "verifier/product/summary.h"

#include "ir/limits.h"
#include "verifier/product/induction.h"
#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {
namespace {

using Instruction = Graph::Instruction;
using Way = Executor::Arrival;
/// By the node that they go to.
using Ways = std::map<size_t, std::vector<Way>>;

class Summariser {
public:
  Summariser(World& world, Executor& side, const std::set<size_t>& written,
             const std::function<Term(size_t)>& tripOf)
      : world(world), terms(world.terms), side(side), flow(side.flow), written(written),
        tripOf(tripOf) {}

  Summary run() && {
    Ways ends = runOnce(0, {terms.truth(true), side.start().values},
                        llvm::BitVector(flow.graph.exit(), true));
    if (ends.empty()) throw Unproved{"it does not return"};
    Way end = side.merged(std::move(ends.begin()->second), flow.graph.exit());
    for (const Expr& result : flow.graph.results)
      summary.results.push_back(end.values[flow.numbers.at(result)]);
    return std::move(summary);
  }

private:
  /// Through `nodes` from `start`. Returns the ways out of them, and back to it.
  Ways runOnce(size_t start, Way first, const llvm::BitVector& nodes) {
    Ways inside{{start, {std::move(first)}}};
    Ways out;
    auto follow = [&](size_t target, Way way) {
      bool stays = target != start && target < nodes.size() && nodes[target];
      if (!way.guard.isFalse()) (stays ? inside : out)[target].push_back(std::move(way));
    };
    while (!inside.empty()) {
      auto next = inside.extract(inside.begin());
      size_t at = next.key();
      Way now = side.merged(std::move(next.mapped()), at);
      if (at != start && flow.loops.contains(at)) {
        for (auto& [target, ways] : runLoop(at, now))
          for (Way& way : ways) follow(target, std::move(way));
        continue;
      }
      const Graph::Node& node = flow.graph.nodes[at];
      for (const Instruction& instruction : node.code) perform(instruction, now);
      for (const Graph::Edge& edge : node.edges) {
        Symbolic condition = side.valueOf(edge.condition, now.values);
        need(now, !condition.flawed, node.line);
        Way way{now.guard && condition.value, now.values};
        for (const Let& move : edge.moves)
          way.values[flow.numbers.at(move.var)] = side.valueOf(move.value, now.values);
        follow(edge.target, std::move(way));
      }
    }
    return out;
  }

  void need(const Way& way, Term condition, int line) {
    if (Term guarded = implies(way.guard, condition); !guarded.isTrue())
      summary.needs.push_back({guarded, line, nest});
  }

  void perform(const Instruction& instruction, Way& now) {
    auto valueOf = [&](const Expr& e) { return side.valueOf(e, now.values); };
    if (instruction.kind == Instruction::Assume) {
      Symbolic holds = valueOf(instruction.value);
      return need(now, !holds.flawed && holds.value, instruction.line);
    }
    if (instruction.kind == Instruction::Assign && instruction.looseness == 0) {
      now.values[flow.numbers.at(instruction.variable)] = valueOf(instruction.value);
      return;
    }
    if (!instruction.isAccess() || !instruction.buffer || !instruction.mask.isInt(1) ||
        instruction.part != Graph::Part::Bytes)
      throw Unproved{
          concat("line ", instruction.line, " is not plain arithmetic, or a plain access")};
    const MemoryModel::Buffer& buffer = side.bufferOf(instruction.buffer);
    Symbolic offset = valueOf(instruction.offset);
    Type type = instruction.accessed();
    Access access{buffer.region,
                  buffer.address + offset.value,
                  now.guard,
                  type,
                  instruction.kind == Instruction::Store,
                  instruction.aliasClass,
                  instruction.line,
                  buffer.address,
                  buffer.object};
    need(now,
         !offset.flawed &&
             TermInterval{terms.number(0), buffer.size - type.bytes()}.contains(offset.value),
         instruction.line);
    if (access.isStore) return summary.events.push_back({access, valueOf(instruction.value), nest});
    Symbolic& loaded = now.values[flow.numbers.at(instruction.variable)];
    if (!written.contains(buffer.region)) {
      loaded = world.memory.read(world.memory.initial[buffer.region], access, false);
      return;
    }
    Symbolic bits{terms.fresh("loaded", world.prover.scalars.symbolType(type)),
                  terms.fresh("poison", boolType)};
    summary.events.push_back({access, bits, nest});
    if (!nest.empty()) summary.loadedInLoops.insert({bits.value, bits.flawed});
    loaded = {world.prover.scalars.fromSymbol(type, bits.value), bits.flawed};
  }

  Ways runLoop(size_t header, const Way& entry) {
    const Flow::Loop& loop = flow.loops.at(header);
    Induction induction(world, side, {header, entry.values, world.memory.initial});
    std::string name = concat("the loop at line ", flow.graph.nodes[header].line);
    if (induction.steps.size() != loop.carried.size())
      throw Unproved{name + " carries more than counters"};
    Term trip = tripOf(header);
    for (Term last : induction.guessLastTrips()) {
      Summary earlier = summary;
      Way any{entry.guard && atMost(trip, last), entry.values};
      for (size_t variable : loop.carried)
        any.values[variable].value = induction.after(variable, trip);
      nest.push_back({header, trip, last});
      Ways out = runOnce(header, any, loop.nodes);
      bool isRight =
          out.contains(header) &&
          makesThatManyTrips(induction, any, side.merged(out.extract(header).mapped(), header));
      nest.pop_back();
      // BEFORE is taken to make fewer trips than that, and then so must AFTER.
      need(entry, TermInterval{terms.number(0), terms.number(limits::loopTrips - 1)}.contains(last),
           flow.graph.nodes[header].line);
      if (isRight) return atLastTrip(std::move(out), trip, last, earlier.loadedInLoops);
      summary = std::move(earlier);
    }
    throw Unproved{"the number of trips of " + name + " was not found"};
  }

  /// A side's needs may be assumed: BEFORE's hold, and AFTER's are shown later.
  bool makesThatManyTrips(const Induction& induction, const Way& any, const Way& back) {
    const Summary::Loop& own = nest.back();
    Facts::Scope scope(world.facts);
    for (const Summary::Need& each : summary.needs) world.facts.assume(each.condition);
    world.facts.assume(any.guard);
    Term counts = terms.truth(true);
    for (size_t variable : flow.loops.at(own.header).carried) {
      const Symbolic& next = back.values[variable];
      Symbolic expected{induction.after(variable, own.trip + 1), any.values[variable].flawed};
      counts = counts && (side.isBefore ? refines(expected, next) : refines(next, expected));
    }
    Term isEarly = less(own.trip, own.last);
    return llvm::all_of(std::array{implies(back.guard, isEarly), implies(isEarly, back.guard),
                                   implies(back.guard, counts)},
                        [&](Term claim) { return world.facts.provenToHold(claim); });
  }

  Ways atLastTrip(Ways out, Term trip, Term last, const TermSet& loadedEarlier) {
    TermMap<Term> replacements{{trip, last}};
    auto fix = [&](Term& term) {
      for (Term part : partsOf(std::array{term}))
        if (summary.loadedInLoops.contains(part) && !loadedEarlier.contains(part))
          throw Unproved{"what a loop loads is used after it"};
      term = world.normalForm.of(substitute(term, replacements));
    };
    for (auto& [target, ways] : out)
      for (Way& way : ways) {
        fix(way.guard);
        for (size_t variable : flow.live[target].set_bits()) {
          fix(way.values[variable].value);
          fix(way.values[variable].flawed);
        }
      }
    return out;
  }

  World& world;
  Terms& terms;
  Executor& side;
  const Flow& flow;
  const std::set<size_t>& written;
  const std::function<Term(size_t)>& tripOf;
  Summary summary;
  Summary::Nest nest;
};

} // namespace

Summary summarise(World& world, Executor& side, const std::set<size_t>& written,
                  const std::function<Term(size_t)>& tripOf) {
  return Summariser(world, side, written, tripOf).run();
}

} // namespace plumb::internal::product
