// Which trips go together, and what holds when they do, are only guesses. The proof is that on
// every path from one meeting to the next, AFTER is defined, leaves memory as BEFORE does, and
// keeps the invariant. Each side moves on between two visits of a meeting, so they end alike too.

#include "verifier/product/product.h"

#include "ir/limits.h"
#include "verifier/identity.h"
#include "verifier/product/alias_claims.h"
#include "verifier/product/invariant.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <deque>

namespace plumb::internal::product {
namespace {

using State = Executor::State;

constexpr int hasLeft = -1;

/// Whether they agree in all that their statements leave out.
bool haveSameClaims(const Graph& before, const Graph& after) {
  auto outlineOf = [](const Graph::Instruction& i) {
    return std::tuple(i.kind, i.aliasClass, i.looseness);
  };
  return before.apart == after.apart &&
         std::ranges::equal(before.nodes, after.nodes, [&](const auto& a, const auto& b) {
           return (a.mustProgress || !b.mustProgress) &&
                  std::ranges::equal(a.code, b.code, {}, outlineOf, outlineOf);
         });
}

class Product {
public:
  /// With `unrolls`, no loops meet: each is run to its end, which its constants must soon bring.
  Product(Prover& prover, const Step& step, bool unrolls)
      : world(prover, *step.before(), *step.graphs[ofBefore], *step.graphs[ofAfter]),
        facts(world.facts), sides{Executor(world, *step.before(), *step.graphs[ofBefore], true),
                                  Executor(world, *step.after(), *step.graphs[ofAfter], false)},
        claims(world, before.flow.graph, after.flow.graph), unrolls(unrolls) {}

  void prove() {
    leave({before.start(), after.start()}, {});
    claims.requireAll();
  }

private:
  struct Meeting {
    int ratio;
    Invariant invariant;
    /// The visit that is being followed, and how many trips AFTER had made by then.
    StatePair visit = {};
    Term trips = {};
    /// Whether that is the first visit itself, and not just any.
    bool isFirstVisit = false;
    /// Whether a trip was seen to keep the invariant.
    bool isEstablished = false;
  };
  /// All that followed from that meeting's invariant must be done again.
  struct Weakened {
    size_t depth;
  };
  /// AFTER's way from one moment at which the sides agree to the next.
  struct Move {
    const StatePair& start;
    std::vector<size_t> cuts = {};
  };
  /// How far BEFORE has come in matching a move.
  struct Progress {
    /// For each meeting: how often BEFORE has come back to its header since the visit, or
    /// `hasLeft`. A loop that is entered anew may have other inputs, and another duty to end.
    std::vector<int> returns;
    int segments = 0, forks = 0, meetingsTried = 0;
    /// The header of the last loop that it tried to skip.
    size_t lastLoop = 0;
  };

  void leave(StatePair start, const std::vector<int>& returns) {
    start[ofBefore].nextChoice = start[ofAfter].nextChoice = world.unusedChoices();
    Progress progress{returns};
    // All of AFTER's ways share the trips that BEFORE is sure to make.
    while (isMet(ofAfter, start[ofAfter].at) && progress.segments + 1 < meetings.back().ratio &&
           mustGoRound(start[ofBefore])) {
      State& state = start[ofBefore];
      Executor::Run run = before.run(state, state.at, Executor::Informed);
      if (run.reaches.isFalse()) return;
      state = std::move(run.end);
      progress.returns.back() = ++progress.segments;
    }
    Move move{start};
    extend(move, start[ofAfter], progress);
  }

  bool mayReach(const State& state, size_t cut) {
    Executor::Run rough = before.run(state, cut, Executor::Rough);
    return !rough.reaches.isFalse() && !facts.holds(!facts.withoutWraps(rough.reaches)) &&
           (rough.needs.empty() || !facts.holds(!(rough.reaches && rough.isDefined())));
  }

  bool mustGoRound(const State& state) {
    std::vector<size_t> cuts = before.flow.cutsAfter(state.at);
    return llvm::is_contained(cuts, state.at) &&
           llvm::none_of(cuts, [&](size_t cut) { return cut != state.at && mayReach(state, cut); });
  }

  /// Follows each way that AFTER may go from `state`.
  void extend(Move& move, const State& state, const Progress& progress) {
    std::vector<size_t> cuts = after.flow.cutsAfter(state.at);
    // A trip comes first, since it may weaken what the exits would rest on.
    std::ranges::sort(cuts, {}, [&](size_t cut) { return std::pair(cut != state.at, cut); });
    for (size_t cut : cuts) {
      Executor::Run run = after.run(state, cut, Executor::Rough);
      if (run.reaches.isFalse() || (!run.reaches.isTrue() && facts.holds(!run.reaches))) continue;
      Facts::Scope scope(facts);
      facts.assume(run.reaches);
      move.cuts.push_back(cut);
      llvm::scope_exit retreat([&] { move.cuts.pop_back(); });
      if (unrolls && cut != after.flow.graph.exit()) {
        spendOnUnrolling(!run.reaches.isTrue());
        extend(move, run.end, progress);
      } else {
        match(move, move.start[ofBefore], progress);
      }
    }
  }

  void spendOnUnrolling(bool isFork) {
    constexpr int mostSegments = 3000, costOfFork = 200;
    unrolled += isFork ? costOfFork : 1;
    if (unrolled > mostSegments) throw Unproved{"its loops are too long to unroll"};
  }

  void failToMatch(const Move& move) {
    facts.require(world.terms.truth(false),
                  concat("the loops before the step keep pace with the code that ends at line ",
                         after.flow.graph.nodes[move.cuts.back()].line, " after"));
  }

  /// BEFORE is at `state`. Has the sides agree here, or else runs BEFORE on.
  void match(const Move& move, const State& state, Progress progress) {
    size_t goal = move.cuts.back();
    bool ends = goal == after.flow.graph.exit();
    if (state.at == before.flow.graph.exit()) {
      if (ends) return finish(move, state);
      if (!skipLoopAfter(move, state, progress)) failToMatch(move);
      return;
    }
    // A loop that was skipped to its last trip.
    if (!unrolls && goal == move.start[ofAfter].at && !isMet(ofAfter, goal))
      return failToMatch(move);
    auto known =
        std::ranges::find(meetings, goal, [](const Meeting& m) { return m.visit[ofAfter].at; });
    size_t depth = known - meetings.begin();
    if (known != meetings.end() && state.at == known->visit[ofBefore].at &&
        progress.returns[depth] >= known->ratio)
      return revisit(move, state, depth);
    if (ends || known != meetings.end() || progress.segments < leastSegments(move))
      return advance(move, state, progress);

    // AFTER may have peeled some trips, or BEFORE may have yet to leave a loop.
    constexpr int mostTried = 3;
    size_t mark = claims.mark();
    try {
      meet(move, state, progress);
    } catch (const Unproved& failure) {
      if (isHopeless || ++progress.meetingsTried > mostTried) throw;
      claims.forgetSince(mark);
      try {
        if (!skipLoopAfter(move, state, progress)) advance(move, state, progress);
      } catch (const Unproved&) {
        if (isHopeless) throw;
        throw Unproved{failure.reason};
      }
    }
  }

  [[nodiscard]] bool isMet(size_t side, size_t header) const {
    return llvm::any_of(meetings, [&](const Meeting& m) { return m.visit.at(side).at == header; });
  }

  /// For a loop that does nothing, and that only AFTER has. Returns whether it is one.
  bool skipLoopAfter(const Move& move, const State& state, const Progress& progress) {
    size_t header = move.cuts.back();
    if (isMet(ofAfter, header) || header == move.start[ofAfter].at ||
        !after.flow.loops.at(header).written.empty())
      return false;
    Facts::Scope scope(facts);
    std::optional<Arrival> arrival = arrive(move, state);
    if (!arrival) return true;
    // Its loads are not followed, so nothing could be shown of what their classes claim.
    if (llvm::any_of(after.run(arrival->states[ofAfter], {}, Executor::Rough).accesses,
                     [&](const Access& load) { return claims.mayMeetAStore(load); }))
      return false;
    std::optional<State> last = Induction(world, after, arrival->states[ofAfter]).skipToLastTrip();
    if (!last) return false;
    requireAgreement(move, state, *arrival);
    leave({arrival->states[ofBefore], *last}, progress.returns);
    return true;
  }

  [[nodiscard]] int leastSegments(const Move& move) const {
    if (!isMet(ofAfter, move.start[ofAfter].at)) return move.start[ofAfter].at == 0 ? 1 : 0;
    bool leavesLoop = !after.flow.loops.at(move.start[ofAfter].at).nodes[move.cuts.back()];
    return leavesLoop ? meetings.back().ratio : 1;
  }

  /// Follows each way that BEFORE may go from `state`.
  void advance(const Move& move, State state, Progress progress) {
    // A loop that does nothing may be one that only BEFORE has.
    if (!unrolls && before.flow.loops.contains(state.at) &&
        before.flow.loops.at(state.at).written.empty() && !isMet(ofBefore, state.at) &&
        std::exchange(progress.lastLoop, state.at) != state.at)
      state = Induction(world, before, state).skipToLastTrip().value_or(state);
    constexpr int mostSegments = 600, mostForks = 17;
    if (!unrolls && (progress.segments > mostSegments || progress.forks > mostForks))
      return failToMatch(move);
    std::vector<size_t> cuts = before.flow.cutsAfter(state.at);
    std::ranges::sort(cuts, {}, [&](size_t cut) { return std::pair(cut == state.at, cut); });
    int ways = 0;
    for (size_t cut : cuts) {
      // If no other way is possible, the last is.
      if ((ways > 0 || cut != cuts.back()) && !mayReach(state, cut)) continue;
      Facts::Scope scope(facts);
      Executor::Run run = before.run(state, cut, Executor::Informed);
      if (run.reaches.isFalse()) continue;
      if (unrolls) spendOnUnrolling(ways > 0);
      Progress next = progress;
      ++next.segments;
      next.forks += ways++ > 0 ? 1 : 0;
      for (auto [meeting, count] : llvm::zip(meetings, next.returns)) {
        size_t header = meeting.visit[ofBefore].at;
        count = count == hasLeft || !before.flow.loops.at(header).nodes[cut]
                    ? hasLeft
                    : count + (header == cut ? 1 : 0);
      }
      match(move, run.end, next);
    }
  }

  struct Arrival {
    /// With AFTER's memory on both sides. BEFORE may be given it once it refines BEFORE's own.
    StatePair states;
    std::vector<Executor::Run> runs;
  };

  /// Makes AFTER's move again, now that BEFORE's facts are known. Empty if it cannot happen.
  std::optional<Arrival> arrive(const Move& move, const State& state) {
    // AFTER may already have done what BEFORE is sure to do next, such as a hoisted load.
    if (state.at != before.flow.graph.exit()) before.run(state, {}, Executor::Informed);
    Arrival arrival{{state, move.start[ofAfter]}};
    for (size_t cut : move.cuts) {
      Executor::Run& run =
          arrival.runs.emplace_back(after.run(arrival.states[ofAfter], cut, Executor::Informed));
      if (run.reaches.isFalse()) return std::nullopt;
      facts.assume(run.reaches);
      arrival.states[ofAfter] = std::move(run.end);
    }
    arrival.states[ofBefore].memory = arrival.states[ofAfter].memory;
    return arrival;
  }

  void requireAgreement(const Move& move, const State& state, const Arrival& arrival) {
    world.memory.requireRefinement(move.start[ofAfter].memory, state.memory,
                                   arrival.states[ofAfter].memory);
    for (const Executor::Run& run : arrival.runs) {
      claims.add(run.accesses);
      if (facts.holds(run.isDefined())) continue;
      for (const auto& [line, needs] : run.needs)
        facts.require(allOf(world.terms, needs),
                      concat("line ", line, " after stays in bounds, and defined"));
    }
  }

  void finish(const Move& move, const State& state) {
    std::optional<Arrival> arrival = arrive(move, state);
    if (!arrival) return;
    requireAgreement(move, state, *arrival);
    auto resultOf = [&](size_t side, size_t number) {
      const Flow& flow = sides.at(side).flow;
      const Expr& result = flow.graph.results[number];
      Symbolic value = arrival->states.at(side).values[flow.numbers.at(result)];
      return Symbolic{world.prover.scalars.visible(result.type(), value.value), value.flawed};
    };
    for (auto [number, label] : llvm::enumerate(before.flow.graph.resultLabels))
      facts.require(refines(resultOf(ofAfter, number), resultOf(ofBefore, number)),
                    label + " is the same");
  }

  /// The invariant says nothing of the rest.
  [[nodiscard]] bool changesOnlyWhatLoopsDo(const StatePair& earlier,
                                            const StatePair& later) const {
    std::set<size_t> written = after.regionsWrittenIn(earlier[ofAfter].at);
    for (auto [side, old, now] : llvm::zip(sides, earlier, later)) {
      const Flow::Loop& loop = side.flow.loops.at(old.at);
      for (size_t variable : side.flow.live[old.at].set_bits())
        if (!std::ranges::binary_search(loop.carried, variable) &&
            (old.values[variable].value != now.values[variable].value ||
             old.values[variable].flawed != now.values[variable].flawed))
          return false;
    }
    for (auto [region, old, now] : llvm::enumerate(earlier[ofAfter].memory, later[ofAfter].memory))
      if (!written.contains(region) && old.state() != now.state()) return false;
    return true;
  }

  void revisit(const Move& move, State state, size_t depth) {
    Meeting& meeting = meetings[depth];
    std::optional<Arrival> arrival = arrive(move, state);
    if (!arrival) return;
    if (!changesOnlyWhatLoopsDo(meeting.visit, arrival->states)) return failToMatch(move);
    for (const auto& [region, store] : meeting.invariant.sunkStores) {
      const Region& shared = move.start[ofAfter].memory[region];
      for (const Region::Write& write :
           llvm::drop_begin(state.memory[region].writes, shared.writes.size()))
        if (write.access.address != store.address || write.access.type != store.type) {
          meeting.invariant.sunkStores.erase(size_t{region});
          throw Weakened{depth};
        }
      arrival->states[ofBefore].memory[region] = std::exchange(state.memory[region], shared);
    }
    if (meeting.invariant.admit(arrival->states, meeting.trips + 1) || meeting.isFirstVisit)
      throw Weakened{depth};
    requireAgreement(move, state, *arrival);
    meeting.isEstablished = true;
  }

  void meet(const Move& move, const State& state, const Progress& progress) {
    Facts::Scope scope(facts);
    std::optional<Arrival> arrival = arrive(move, state);
    if (!arrival) return;
    StatePair& first = arrival->states;
    alignCounters(world, sides, first);
    const Graph::Node& header = after.flow.graph.nodes[first[ofAfter].at];
    if (header.mustProgress && !before.flow.graph.nodes[state.at].mustProgress)
      facts.require(world.terms.truth(false),
                    concat("the loop at line ", header.line, " after ends, as it now must"));
    std::array inductions{Induction(world, before, state), Induction(world, after, first[ofAfter])};
    if (after.flow.addressUses > before.flow.addressUses)
      inductions[ofBefore].assumeLastTripIsDefined();
    requireAgreement(move, state, *arrival);

    std::optional<Unproved> failure;
    for (int ratio : inductions[ofBefore].tripsPer(inductions[ofAfter])) {
      meetings.push_back({ratio, Invariant(world, sides, first, inductions, ratio), first});
      llvm::scope_exit part([&] { meetings.pop_back(); });
      size_t mark = claims.mark();
      try {
        return followVisits(first, progress.returns);
      } catch (const Unproved& unproved) {
        isHopeless |= meetings.back().isEstablished && !meetings.back().isFirstVisit;
        if (isHopeless) throw;
        if (!failure) failure = unproved;
        claims.forgetSince(mark);
      }
    }
    throw Unproved{failure.value().reason};
  }

  /// Weakens the latest meeting's invariant until all that follows from it is proved.
  void followVisits(const StatePair& first, std::vector<int> returns) {
    Meeting& meeting = meetings.back();
    returns.push_back(0);
    size_t mark = claims.mark();
    for (bool isFirstRound = true;; isFirstRound = false) {
      Terms& terms = world.terms;
      meeting.invariant.admit(first, terms.number(0));
      Facts::Scope scope(facts);
      meeting.isFirstVisit = isFirstRound && meeting.invariant.isAmbiguous();
      meeting.isEstablished = false;
      meeting.trips =
          meeting.isFirstVisit
              ? terms.number(0)
              : terms.call(terms.declare({"trips", i64, 0, limits::loopTrips / meeting.ratio}), {});
      meeting.visit =
          meeting.isFirstVisit ? first : meeting.invariant.assumeAnyVisit(meeting.trips);
      try {
        return leave(meeting.visit, returns);
      } catch (const Weakened& weakened) {
        if (weakened.depth + 1 != meetings.size()) throw;
        claims.forgetSince(mark);
      }
    }
  }

  World world;
  Facts& facts;
  Executors sides;
  Executor& before = sides[ofBefore];
  Executor& after = sides[ofAfter];
  AliasClaims claims;
  bool unrolls;
  int unrolled = 0;
  /// Those on the way to the current path, the earliest first.
  std::deque<Meeting> meetings;
  /// Set once a proof fails after loops were seen to fit, so that no other pairing would help.
  bool isHopeless = false;
};

} // namespace

void prove(Prover& prover, const Step& step) {
  if (haveSameClaims(*step.graphs[ofBefore], *step.graphs[ofAfter]) &&
      sameUpToRenaming(*step.before(), *step.after()))
    return;
  try {
    Product(prover, step, false).prove();
  } catch (const Unproved& failure) {
    try {
      Product(prover, step, true).prove();
    } catch (const Unproved&) {
      throw Unproved{failure.reason};
    }
  }
}

} // namespace plumb::internal::product
