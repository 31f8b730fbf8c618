// Which trips go together, and what holds when they do, are only guesses. The proof is that on
// every path from one meeting to the next, AFTER is defined, leaves memory as BEFORE does, and
// keeps the invariant. Each side moves on between two visits of a meeting, so they end alike too.

#include "verifier/product/product.h"

#include "ir/limits.h"
#include "verifier/product/alias_claims.h"
#include "verifier/product/joins.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <deque>

namespace plumb::internal::product {
namespace {

using State = Executor::State;

constexpr int hasLeft = -1;

class Product {
public:
  Product(Prover& prover, const Step& step, Strategy strategy)
      : world(prover, *step.before(), *step.graphs[ofBefore], *step.graphs[ofAfter],
              strategy == Strategy::Sparing),
        facts(world.facts), sides{Executor(world, *step.before(), *step.graphs[ofBefore], true),
                                  Executor(world, *step.after(), *step.graphs[ofAfter], false)},
        claims(world, before.flow.graph, after.flow.graph), unrolls(strategy == Strategy::Unrolls),
        joinsPaths(strategy <= Strategy::Joins) {
    if (joinsPaths) partners = partnersOf(before.flow, after.flow);
  }

  void prove() {
    factsAtStart = facts.count();
    leaveAndJoin({before.start(), after.start()}, {});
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
    /// How many facts there were at the visit.
    size_t factCount = 0;
  };
  /// How to take back what was noted along paths that turn out not to count.
  struct Mark {
    size_t claims, joins;
  };
  [[nodiscard]] Mark mark() const { return {claims.mark(), joins.mark()}; }
  void forgetSince(Mark mark) {
    claims.forgetSince(mark.claims);
    joins.forgetSince(mark.joins);
  }
  /// All that followed from that meeting's invariant must be done again.
  struct Weakened {
    size_t depth;
  };
  /// AFTER's way from one moment at which the sides agree to the next.
  struct Move {
    const StatePair& start;
    /// How many of BEFORE's addresses had been noted by then.
    size_t addresses;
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

  /// Follows all paths from the start, or from a visit of the latest meeting.
  void leaveAndJoin(const StatePair& start, const std::vector<int>& returns) {
    {
      Facts::Scope scope(facts);
      leave(start, returns);
    }
    while (true) {
      Facts::Scope scope(facts);
      std::optional<Joins::Path> path = joins.takeNext(meetings.size());
      if (!path) return;
      if (path->states[ofAfter].isCalling)
        makeCall(path->states, path->returns);
      else
        meetAt(path->states, path->returns, inductionsAt(path->states));
    }
  }

  /// Leaves a path on which the sides agree to the innermost meeting whose loop it is in.
  void postpone(StatePair states, std::vector<int> returns) {
    size_t depth = meetings.size();
    while (depth > 0 &&
           !after.flow.loops.at(meetings[depth - 1].visit[ofAfter].at).nodes[states[ofAfter].at])
      --depth;
    returns.resize(depth);
    joins.add(depth, {std::move(states), std::move(returns)},
              facts.since(depth > 0 ? meetings[depth - 1].factCount : factsAtStart));
  }

  void leave(StatePair start, const std::vector<int>& returns) {
    start[ofBefore].nextChoice = start[ofAfter].nextChoice = world.unusedChoices();
    start[ofBefore].hoistedChoices = world.choicesIn(start[ofAfter].values);
    for (const Symbolic& held : start[ofBefore].values)
      if (facts.isSparing && held.value.exists()) world.sweeper.note(held.value);
    if (facts.isSparing) facts.propagate();
    Progress progress{returns};
    Move move{start, world.addresses.count()};
    // All of AFTER's ways share the trips that BEFORE is sure to make.
    while (isMet(ofAfter, start[ofAfter].at) && progress.segments + 1 < meetings.back().ratio &&
           mustGoRound(start[ofBefore])) {
      State& state = start[ofBefore];
      Executor::Run run = before.run(state, state.at, Executor::Informed);
      if (run.reaches.isFalse()) return;
      state = std::move(run.end);
      progress.returns.back() = ++progress.segments;
    }
    extend(move, start[ofAfter], progress);
  }

  bool mayReach(const State& state, size_t cut) {
    Executor::Run rough =
        before.run(state, cut, facts.isSparing ? Executor::Branches : Executor::Rough);
    if (rough.reaches.isFalse()) return false;
    if (facts.isSparing)
      return !facts.isEvident(!rough.reaches) &&
             !facts.holds(!(rough.reaches && rough.branchesAreDefined));
    return !facts.holds(!facts.withoutWraps(rough.reaches)) &&
           (rough.needs.empty() || !facts.holds(!(rough.reaches && rough.isDefined())));
  }

  [[nodiscard]] bool mayBePartners(size_t old, size_t now) const {
    const auto& was = before.flow.graph.nodes[old].call;
    const auto& is = after.flow.graph.nodes[now].call;
    if (was && is) return was->callee == is->callee;
    return partners.contains(now) ? partners.at(now) == old : old == before.flow.graph.exit();
  }

  bool mustReach(const State& state, size_t cut) {
    return facts.isEvident(before.run(state, cut, Executor::Branches).reaches);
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
      Executor::Run run = after.run(state, cut, unrolls ? Executor::Rough : Executor::Branches);
      bool isNewLoop = after.flow.loops.contains(cut) && !partners.contains(cut);
      if (run.reaches.isFalse() ||
          (!run.reaches.isTrue() &&
           (isNewLoop ? facts.holds(!run.reaches) : facts.clearlyHolds(!run.reaches))))
        continue;
      Facts::Scope scope(facts);
      facts.assume(run.reaches);
      move.cuts.push_back(cut);
      llvm::scope_exit retreat([&] { move.cuts.pop_back(); });
      if (unrolls && after.flow.loops.contains(cut)) {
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
    bool isLoop = after.flow.loops.contains(goal);
    if (state.at == before.flow.graph.exit() || state.isCalling) {
      if (ends && !state.isCalling) return finish(move, state);
      if (!ends && !isLoop && state.isCalling) return matchCalls(move, state, progress);
      if (!isLoop || !skipLoopAfter(move, state, progress)) failToMatch(move);
      return;
    }
    // A loop that was skipped to its last trip.
    if (!unrolls && goal == move.start[ofAfter].at && !isMet(ofAfter, goal))
      return failToMatch(move);
    auto known =
        std::ranges::find(meetings, goal, [](const Meeting& m) { return m.visit[ofAfter].at; });
    size_t depth = known - meetings.begin();
    if (known != meetings.end() && progress.returns[depth] == hasLeft) return failToMatch(move);
    if (known != meetings.end() && state.at == known->visit[ofBefore].at &&
        progress.returns[depth] >= known->ratio)
      return revisit(move, state, depth);
    if (!isLoop || known != meetings.end() || !before.flow.loops.contains(state.at) ||
        progress.segments < leastSegments(move))
      return advance(move, state, progress);
    if (auto partner = partners.find(goal); partner != partners.end())
      return partner->second == state.at ? meetLater(move, state, progress)
                                         : advance(move, state, progress);

    // AFTER may have peeled some trips, or BEFORE may have yet to leave a loop.
    constexpr int mostTried = 3;
    Mark start = mark();
    try {
      meet(move, state, progress);
    } catch (const Unproved& failure) {
      if (isHopeless || ++progress.meetingsTried > mostTried) throw;
      forgetSince(start);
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
    // Where the sides branch alike, AFTER's way tells BEFORE's without a question.
    if (auto sure = llvm::find_if(cuts,
                                  [&](size_t cut) {
                                    return joinsPaths && mayBePartners(cut, move.cuts.back()) &&
                                           mustReach(state, cut);
                                  });
        sure != cuts.end())
      cuts = {*sure};
    else if (facts.isSparing && facts.holds(world.terms.truth(false)))
      return;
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
    if (state.at != before.flow.graph.exit() && !state.isCalling)
      before.run(state, {}, Executor::Informed);
    if (facts.isSparing) facts.propagate();
    world.addresses.followFrom(move.addresses);
    Arrival arrival{{state, move.start[ofAfter]}};
    for (size_t cut : move.cuts) {
      Executor::Run& run =
          arrival.runs.emplace_back(after.run(arrival.states[ofAfter], cut, Executor::Informed));
      // Sweeping changes values that are poison, so a branch on one could go another way now.
      if (facts.isSparing)
        facts.require(run.branchesAreDefined, "no branch after the step is on poison");
      if (run.reaches.isFalse()) return std::nullopt;
      facts.assume(run.reaches);
      arrival.states[ofAfter] = std::move(run.end);
    }
    for (auto [region, old, now] :
         llvm::enumerate(arrival.states[ofBefore].memory, arrival.states[ofAfter].memory))
      if (!world.memory.isOneSided(region)) old = now;
    return arrival;
  }

  void requireAgreement(const Move& move, const State& state, const Arrival& arrival) {
    world.memory.requireRefinement(
        move.start[ofAfter].memory, state.memory, arrival.states[ofAfter].memory,
        state.at == before.flow.graph.exit() && move.cuts.back() == after.flow.graph.exit());
    for (const Executor::Run& run : arrival.runs) {
      claims.add(run.accesses);
      if (facts.clearlyHolds(run.isDefined())) continue;
      for (const auto& [line, needs] : run.needs)
        facts.require(allOf(world.terms, needs),
                      concat("line ", line, " after stays in bounds, and defined"));
    }
  }

  void finish(const Move& move, const State& state) {
    std::optional<Arrival> arrival = arrive(move, state);
    if (!arrival) return;
    requireAgreement(move, state, *arrival);
    for (auto [label, old, now] : llvm::zip(before.flow.graph.resultLabels,
                                            before.flow.graph.results, after.flow.graph.results))
      requireSame(arrival->states, old, now, label);
  }

  void requireSame(const StatePair& states, const Expr& old, const Expr& now,
                   const std::string& label) {
    auto valueOf = [&](size_t side, const Expr& variable) {
      Symbolic value = states.at(side).values[sides.at(side).flow.numbers.at(variable)];
      return Symbolic{world.prover.scalars.visible(variable.type(), value.value), value.flawed};
    };
    facts.require(refines(valueOf(ofAfter, now), valueOf(ofBefore, old)), label + " is the same");
  }

  void matchCalls(const Move& move, const State& state, const Progress& progress) {
    Facts::Scope scope(facts);
    std::optional<Arrival> arrival = arrive(move, state);
    if (!arrival) return;
    const Graph::Call& old = before.flow.graph.nodes[state.at].call.value();
    const Graph::Call& now = after.flow.graph.nodes[move.cuts.back()].call.value();
    std::string call = concat("the call at line ", now.line, " after");
    if (old.callee != now.callee)
      return facts.require(world.terms.truth(false), call + " was made before");
    for (const std::string& promise : now.promises)
      if (!old.promises.contains(promise))
        facts.require(world.terms.truth(false), concat(call, " keeps its promise of ", promise));
    requireAgreement(move, state, *arrival);
    for (auto [was, is] : llvm::zip_equal(old.arguments, now.arguments))
      requireSame(arrival->states, was, is, "each argument of " + call);
    joinsPaths ? postpone(arrival->states, progress.returns)
               : makeCall(arrival->states, progress.returns);
  }

  /// The sides make the same call on the same memory, so it has the same outcome.
  void makeCall(StatePair states, const std::vector<int>& returns) {
    const Graph::Call& old = before.flow.graph.nodes[states[ofBefore].at].call.value();
    const Graph::Call& now = after.flow.graph.nodes[states[ofAfter].at].call.value();
    states[ofBefore].memory[0] = states[ofAfter].memory[0] =
        world.memory.changed(states[ofAfter].memory[0], old.mayFree);
    for (auto [was, is] : llvm::zip_equal(old.results, now.results))
      states[ofBefore].values[before.flow.numbers.at(was)] =
          states[ofAfter].values[after.flow.numbers.at(is)] = {
              world.unknown("returned", was.type()), world.terms.fresh("poison", boolType)};
    states[ofBefore].isCalling = states[ofAfter].isCalling = false;
    leave(std::move(states), returns);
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
    std::array inductions = inductionsAt(first);
    if (after.flow.addressUses > before.flow.addressUses)
      inductions[ofBefore].assumeLastTripIsDefined();
    requireAgreement(move, state, *arrival);
    meetAt(first, progress.returns, inductions);
  }

  void meetLater(const Move& move, const State& state, const Progress& progress) {
    Facts::Scope scope(facts);
    std::optional<Arrival> arrival = arrive(move, state);
    if (!arrival) return;
    alignCounters(world, sides, arrival->states);
    requireAgreement(move, state, *arrival);
    postpone(arrival->states, progress.returns);
  }

  std::array<Induction, 2> inductionsAt(const StatePair& first) {
    return {Induction(world, before, first[ofBefore]), Induction(world, after, first[ofAfter])};
  }

  void meetAt(const StatePair& first, const std::vector<int>& returns,
              const std::array<Induction, 2>& inductions) {
    const Graph::Node& header = after.flow.graph.nodes[first[ofAfter].at];
    if (header.mustProgress && !before.flow.graph.nodes[first[ofBefore].at].mustProgress)
      facts.require(world.terms.truth(false),
                    concat("the loop at line ", header.line, " after ends, as it now must"));
    std::optional<Unproved> failure;
    for (int ratio : inductions[ofBefore].tripsPer(inductions[ofAfter])) {
      meetings.push_back({ratio, Invariant(world, sides, first, inductions, ratio), first});
      llvm::scope_exit part([&] { meetings.pop_back(); });
      Mark start = mark();
      try {
        return followVisits(first, returns);
      } catch (const Unproved& unproved) {
        isHopeless |= meetings.back().isEstablished && !meetings.back().isFirstVisit;
        if (isHopeless) throw;
        if (!failure) failure = unproved;
        forgetSince(start);
      }
    }
    throw Unproved{failure.value().reason};
  }

  /// Weakens the latest meeting's invariant until all that follows from it is proved.
  void followVisits(const StatePair& first, std::vector<int> returns) {
    Meeting& meeting = meetings.back();
    returns.push_back(0);
    std::tuple key(first[ofBefore].at, first[ofAfter].at, meeting.ratio);
    if (auto earlier = guesses.find(key); earlier != guesses.end())
      meeting.invariant.keepOnly(earlier->second);
    Mark start = mark();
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
      meeting.factCount = facts.count();
      if (joinsPaths && !meeting.isFirstVisit) guesses[key] = meeting.invariant.guesses();
      try {
        return leaveAndJoin(meeting.visit, returns);
      } catch (const Weakened& weakened) {
        if (weakened.depth + 1 != meetings.size()) throw;
        forgetSince(start);
      }
    }
  }

  World world;
  Facts& facts;
  Executors sides;
  Executor& before = sides[ofBefore];
  Executor& after = sides[ofAfter];
  AliasClaims claims;
  Joins joins{world, sides};
  const bool unrolls, joinsPaths;
  /// By the header of one of AFTER's loops: that of BEFORE's.
  std::map<size_t, size_t> partners;
  /// By both headers and the ratio.
  std::map<std::tuple<size_t, size_t, int>, Invariant::Guesses> guesses;
  size_t factsAtStart = 0;
  int unrolled = 0;
  /// Those on the way to the current path, the earliest first.
  std::deque<Meeting> meetings;
  /// Set once a proof fails after loops were seen to fit, so that no other pairing would help.
  bool isHopeless = false;
};

} // namespace

void runTogether(Prover& prover, const Step& step, Strategy strategy) {
  Product(prover, step, strategy).prove();
}

} // namespace plumb::internal::product
