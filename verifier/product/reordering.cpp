// Give each of AFTER's loads the value that its partner has in BEFORE's run. Then AFTER makes the
// same stores. Since no load has moved past a store to its bytes, those are the values that it
// reads.

#include "verifier/product/reordering.h"

#include "ir/limits.h"
#include "verifier/product/summary.h"
#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {
namespace {

using Event = Summary::Event;

constexpr size_t deepestNest = 4;

size_t depthOf(const Flow& flow, size_t header) {
  return llvm::count_if(flow.loops, [&](const auto& loop) { return loop.second.nodes[header]; }) -
         1;
}

size_t countStores(const Graph& graph) {
  size_t count = 0;
  for (const Graph::Node& node : graph.nodes)
    count += llvm::count_if(node.code, std::mem_fn(&Graph::Instruction::writes));
  return count;
}

class Reordering {
public:
  Reordering(Prover& prover, const Step& step)
      : world(prover, *step.before(), *step.graphs[0], *step.graphs[1], false), terms(world.terms),
        facts(world.facts), before(world, *step.before(), *step.graphs[0], true),
        after(world, *step.after(), *step.graphs[1], false) {
    for (const Executor* side : {&before, &after})
      for (const Graph::Node& node : side->flow.graph.nodes)
        for (const Graph::Instruction& each : node.code)
          if (each.writes() && each.buffer) written.insert(side->bufferOf(each.buffer).region);
    for (Term& trip : trips)
      trip = terms.call(terms.declare({"trip", i64, 0, limits::loopTrips}), {});
  }

  void prove() {
    old = summarise(world, before, written,
                    [&](size_t header) { return trips.at(depthOf(before.flow, header)); });
    for (const Summary::Need& need : old.needs) assumeOnCorners(need.condition, need.nest);
    std::vector<Interchange> choices{{}};
    for (const auto& [header, loop] : after.flow.loops) {
      if (depthOf(after.flow, header) > 0) continue;
      Interchange choice{header};
      for (const auto& [inner, own] : after.flow.loops)
        if (loop.nodes[inner] && depthOf(after.flow, inner) == choice.depths.size())
          choice.depths.push_back(choice.depths.size());
      while (std::ranges::next_permutation(choice.depths).found) choices.push_back(choice);
    }
    std::optional<Unproved> failure;
    for (const Interchange& choice : choices) {
      try {
        return proveWith(choice);
      } catch (const ReversedDependence&) {
        throw;
      } catch (const Unproved& unproved) {
        failure = unproved;
      }
    }
    throw Unproved{failure.value().reason};
  }

private:
  /// For the loops of one of AFTER's nests, by depth: the depths that they had.
  struct Interchange {
    size_t outermost = 0;
    std::vector<size_t> depths = {};
  };

  /// A bound that holds on the first and the last trip is what a run-time check rests on.
  void assumeOnCorners(Term need, Summary::Nest nest) {
    facts.assume(need);
    if (nest.empty() || llvm::any_of(partsOf(std::array{need}),
                                     [&](Term part) { return old.loadedInLoops.contains(part); }))
      return;
    Summary::Loop inner = nest.back();
    nest.pop_back();
    for (Term trip : {inner.trip, terms.number(0), inner.last}) {
      TermMap<Term> at{{inner.trip, trip}};
      // The symbol's range is no part of its guard.
      assumeOnCorners(
          implies(TermInterval{terms.number(0), terms.number(limits::loopTrips)}.contains(trip),
                  substitute(need, at)),
          nest);
    }
  }

  void proveWith(const Interchange& interchange) {
    Facts::Scope scope(facts);
    now = summarise(world, after, written, [&](size_t header) {
      size_t depth = depthOf(after.flow, header);
      bool hasMoved =
          !interchange.depths.empty() && after.flow.loops.at(interchange.outermost).nodes[header];
      return trips.at(hasMoved ? interchange.depths.at(depth) : depth);
    });
    findPartners();
    for (const Summary::Need& need : now.needs)
      facts.require(substitute(need.condition, loads),
                    concat("line ", need.line, " after stays in bounds, and defined"));
    requireSameStores();
    for (auto [label, result, was, is] : llvm::zip(
             before.flow.graph.resultLabels, before.flow.graph.results, old.results, now.results))
      facts.require(refinesAs(result.type(), is, was), label + " is the same");
    try {
      requireKeptDependences();
    } catch (const Unproved& failure) {
      throw ReversedDependence{failure};
    }
  }

  Term refinesAs(Type type, const Symbolic& is, const Symbolic& was) {
    Scalars& scalars = world.prover.scalars;
    return refines({scalars.visible(type, world.normalForm.of(substitute(is.value, loads))),
                    substitute(is.flawed, loads)},
                   {scalars.visible(type, was.value), was.flawed});
  }

  /// Accesses to one place are taken to keep their order in the text, in each version of a loop.
  void findPartners() {
    loads.clear();
    partners.clear();
    for (Event& event : now.events) {
      Access& access = event.access;
      access.address = world.normalForm.of(substitute(access.address, loads));
      access.guard = substitute(access.guard, loads);
      std::optional<size_t> partner;
      for (auto [i, other] : llvm::enumerate(old.events))
        if (std::tie(access.isStore, access.type, access.object) ==
                std::tie(other.access.isStore, other.access.type, other.access.object) &&
            std::ranges::is_permutation(event.nest, other.nest, {}, &Summary::Loop::trip,
                                        &Summary::Loop::trip) &&
            (!partner || llvm::count(partners, i) < llvm::count(partners, *partner)) &&
            facts.provenToHold(implies(
                access.guard, other.access.guard && same(access.address, other.access.address))))
          partner = i;
      if (!partner)
        throw Unproved{concat("could not show that the access at line ", access.line,
                              " after was made before")};
      partners.push_back(*partner);
      if (access.isStore) continue;
      loads[event.value.value] = old.events[*partner].value.value;
      loads[event.value.flawed] = old.events[*partner].value.flawed;
    }
  }

  void requireSameStores() {
    for (auto [i, store] : llvm::enumerate(old.events)) {
      if (!store.access.isStore) continue;
      Term isMade = terms.truth(false);
      for (auto [event, partner] : llvm::zip(now.events, partners)) {
        if (partner != i) continue;
        facts.require(
            implies(event.access.guard,
                    !isMade && refinesAs(store.access.type, event.value, store.value)),
            concat("the store at line ", event.access.line, " after has the value that it had"));
        isMade = isMade || event.access.guard;
      }
      facts.require(implies(store.access.guard, isMade),
                    concat("the store at line ", store.access.line, " before is still made"));
    }
  }

  /// That event `a` on these trips comes before `b` on the `other` ones.
  Term precedes(const Summary& side, size_t a, size_t b, TermMap<Term>& other) {
    const Summary::Nest& x = side.events[a].nest;
    auto end = std::ranges::mismatch(x, side.events[b].nest, {}, &Summary::Loop::header,
                                     &Summary::Loop::header)
                   .in1;
    Term isEarlier = terms.truth(a < b);
    for (const Summary::Loop& loop : llvm::reverse(std::span(x.begin(), end)))
      isEarlier = less(loop.trip, other.at(loop.trip)) ||
                  (same(loop.trip, other.at(loop.trip)) && isEarlier);
    return isEarlier;
  }

  void requireKeptDependences() {
    TermMap<Term> other;
    for (Term symbol : llvm::concat<const Term>(trips, old.loadedInLoops))
      other[symbol] = terms.call(terms.declare(Terms::Symbol(terms.symbolOf(symbol))), {});
    for (const Summary::Need& need : old.needs) facts.assume(substitute(need.condition, other));
    for (auto [a, first] : llvm::enumerate(now.events))
      for (auto [b, second] : llvm::enumerate(now.events)) {
        const Access& x = first.access;
        Access y = second.access;
        if (x.region != y.region || (!x.isStore && !y.isStore) ||
            world.memory.areDistinctObjects(x, y) ||
            before.flow.graph.areApart(old.events[partners[a]].access.aliasClass,
                                       old.events[partners[b]].access.aliasClass))
          continue;
        y.address = substitute(y.address, other);
        y.guard = substitute(y.guard, other);
        bool isClaimed = after.flow.graph.areApart(x.aliasClass, y.aliasClass);
        Term isReversed =
            precedes(old, partners[a], partners[b], other) && !precedes(now, a, b, other);
        facts.require(implies(isClaimed ? terms.truth(true) : isReversed, areDisjoint(x, y)),
                      concat("the accesses at lines ", x.line, " and ", y.line, " after ",
                             isClaimed ? "never overlap, as their metadata says"
                                       : "do not overlap where their order changed"));
      }
  }

  World world;
  Terms& terms;
  Facts& facts;
  Executor before, after;
  std::set<size_t> written;
  /// By the depth of BEFORE's loops.
  std::array<Term, deepestNest> trips;
  Summary old, now;
  /// For each of AFTER's events: BEFORE's.
  std::vector<size_t> partners;
  /// What AFTER's loads give, in BEFORE's terms.
  TermMap<Term> loads;
};

} // namespace

bool mayBeReordering(const Graph& before, const Graph& after) {
  constexpr size_t mostStores = 16;
  Flow old(before);
  Flow now(after);
  for (const Flow* flow : {&old, &now})
    if (flow->graph.hasCalls() || llvm::any_of(flow->loops, [&](const auto& loop) {
          return depthOf(*flow, loop.first) >= deepestNest;
        }))
      return false;
  size_t was = countStores(before);
  size_t is = countStores(after);
  return was <= is && is <= 2 * was && was <= mostStores && !old.loops.empty() &&
         old.loops.size() + now.loops.size() > 2;
}

void proveReordering(Prover& prover, const Step& step) { Reordering(prover, step).prove(); }

} // namespace plumb::internal::product
