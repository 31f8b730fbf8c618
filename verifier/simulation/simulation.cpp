// Both sides run on terms, path by path, each to its next event or loop head. Two events must be
// alike. Two heads get an invariant, which is weakened until every path back to them keeps it.

#include "verifier/simulation/simulation.h"

#include "verifier/simulation/invariant.h"
#include "verifier/simulation/runner.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace plumb::internal {
namespace {

using Instruction = FlowGraph::Instruction;
constexpr size_t ofBefore = 0, ofAfter = 1;

struct Path {
  std::array<Runner::State, 2> states;
  Term epoch;
  /// The branches that were taken, and what BEFORE needs in order to be defined.
  std::vector<Term> facts;
  /// What AFTER needs. It is shown once BEFORE has come as far.
  Term owed;
  /// The sides that have yet to stop, and whether each is still at the head where it last did.
  std::array<bool, 2> isRunning{true, true}, isLeaving{};
  /// How many heads one side has passed while the other stood at an event.
  int headsPassed = 0;
  /// Whether it began where one side stands at an event, and that is still so.
  bool isWaiting = false;
};

class Simulation {
public:
  Simulation(Prover& prover, const Function& before, const Function& after)
      : prover(prover), terms(prover.terms), memory(prover),
        sides{Runner(prover, before, memory, true), Runner(prover, after, memory, false)} {}

  void prove() {
    explore({{sides[0].start(), sides[1].start()}, terms.number(0), {}, terms.truth(true)});
  }

private:
  struct Meeting {
    std::array<Runner::Location, 2> locations;
    Path first;
    Invariant invariant;
  };
  /// All that followed from that meeting's invariant must be done again.
  struct Weakened {
    size_t depth;
  };

  void spend() {
    constexpr int mostQuestions = 6000;
    prover.options.checkDeadline();
    if (++questions > mostQuestions) throw Unproved{"there are too many paths to follow"};
  }

  bool holds(const std::vector<Term>& facts, Term claim) {
    if (claim.isTrue()) return true;
    spend();
    Prover::Scope scope(prover);
    for (Term fact : facts) prover.assume(fact);
    return prover.holds(claim, Solver::Quick);
  }

  void require(const Path& path, Term claim, const std::string& text) {
    if (claim.isTrue()) return;
    spend();
    Prover::Scope scope(prover);
    for (Term fact : path.facts) prover.assume(fact);
    prover.require(claim, text);
  }

  void noteNeeds(Path& path, size_t side) {
    auto [defined, modelled] = sides.at(side).takeNeeds();
    if (side == ofAfter) {
      path.owed = path.owed && defined && modelled;
      return;
    }
    if (!defined.isTrue()) path.facts.push_back(defined);
    require(path, modelled, "all that it does is modelled");
  }

  void settle(Path& path) {
    require(path, std::exchange(path.owed, terms.truth(true)), "it stays in bounds, and defined");
  }

  /// Runs one side until it stops or forks, and adds what comes of that to `open`.
  void run(Path path, size_t side, std::vector<Path>& open) {
    Runner& runner = sides.at(side);
    Runner::State& state = path.states.at(side);
    for (bool isLeaving = std::exchange(path.isLeaving.at(side), false);; isLeaving = false) {
      const Instruction& next = runner.next(state);
      Term condition = isLeaving ? Term() : runner.fork(state, path.epoch);
      if (!condition.exists() && (next.isEvent() || (!isLeaving && runner.mayRecur(state)))) break;
      if (next.kind == Instruction::Head) spend();
      // A side that went round such a loop alone might never come to the other's event.
      if (next.kind == Instruction::Head && path.isWaiting && next.stmt->as<While>() != nullptr)
        return require(path, terms.truth(false), "a loop that only one side has never runs");
      if (!condition.exists()) runner.step(state, path.epoch);
      noteNeeds(path, side);
      if (!path.facts.empty() && path.facts.back().isFalse()) return;
      if (!condition.exists()) continue;
      if (bool is = !condition.isFalse() && holds(path.facts, condition);
          is || holds(path.facts, !condition)) {
        runner.take(state, is);
        continue;
      }
      Path& other = open.emplace_back(path);
      runner.take(other.states.at(side), false);
      other.facts.push_back(!condition);
      runner.take(state, true);
      path.facts.push_back(condition);
    }
    path.isRunning.at(side) = false;
    open.push_back(std::move(path));
  }

  /// Returns whether the run goes on.
  bool matchEvents(Path& path) {
    std::array<Runner::Event, 2> events;
    for (size_t side : {ofBefore, ofAfter}) {
      events.at(side) = sides.at(side).eventAt(path.states.at(side), path.epoch);
      noteNeeds(path, side);
    }
    const auto& [was, is] = events;
    if (was.outline != is.outline || was.values.size() != is.values.size()) {
      require(path, terms.truth(false), "the sides store, call and end alike");
      return false;
    }
    settle(path);
    for (auto [old, now] : llvm::zip(was.values, is.values))
      require(path, refines(now, old), "a store, a call or a result has the same values");
    if (sides[ofBefore].next(path.states[ofBefore]).kind >= Instruction::Refuse) return false;

    std::map<size_t, Term> answers;
    for (size_t side : {ofBefore, ofAfter})
      sides.at(side).finishEvent(path.states.at(side), [&](size_t number, Type type) {
        Term& answer = answers[number];
        return answer.exists() ? answer : answer = terms.fresh("answer", type);
      });
    path = {std::move(path.states), terms.fresh("epoch", u64), std::move(path.facts), path.owed};
    return true;
  }

  [[nodiscard]] bool isAtHead(const Path& path, size_t side) const {
    return sides.at(side).next(path.states.at(side)).kind == Instruction::Head;
  }

  /// The paths from `start` that come to a meeting.
  std::vector<Path> follow(Path start) {
    constexpr int mostPassed = 3;
    std::vector<Path> arrived;
    for (std::vector open{std::move(start)}; !open.empty();) {
      Path path = std::move(open.back());
      open.pop_back();
      if (path.isRunning[ofBefore] || path.isRunning[ofAfter]) {
        size_t side = path.isRunning[ofBefore] ? ofBefore : ofAfter;
        run(std::move(path), side, open);
        continue;
      }
      size_t side = isAtHead(path, ofBefore) ? ofBefore : ofAfter;
      if (!isAtHead(path, side)) {
        if (matchEvents(path)) open.push_back(std::move(path));
      } else if (!isAtHead(path, 1 - side) && !path.isWaiting && path.headsPassed++ < mostPassed) {
        path.isRunning.at(side) = path.isLeaving.at(side) = true;
        open.push_back(std::move(path));
      } else {
        settle(path);
        arrived.push_back(std::move(path));
      }
    }
    return arrived;
  }

  /// Visits each part of each register that is live, and then the epoch.
  void forEachValue(Path& path, const std::function<void(Type, Term&, Term isOpen)>& visit) const {
    Term never = terms.truth(false);
    for (auto [runner, state] : llvm::zip(sides, path.states))
      for (unsigned place : runner.next(state).live.set_bits()) {
        Runner::Register& held = state.registers[place];
        visit(runner.graph.types[place], held.value, held.flawed || held.isUnset);
        visit(boolType, held.flawed, never);
        visit(boolType, held.isUnset, never);
      }
    visit(u64, path.epoch, never);
  }

  std::vector<Invariant::Value> valuesOf(Path& path) const {
    std::vector<Invariant::Value> values;
    forEachValue(path, [&](Type type, Term& value, Term isOpen) {
      values.push_back(
          {prover.scalars.symbolType(type), prover.scalars.visible(type, value), isOpen});
    });
    return values;
  }

  Invariant::Judge judgeOf(const Path& path) {
    return [this, facts = path.facts](Term claim) { return holds(facts, claim); };
  }

  /// A path that starts on any visit.
  [[nodiscard]] Path startAt(const Meeting& meeting) const {
    Path path = meeting.first;
    size_t place = 0;
    forEachValue(path, [&](Type type, Term& value, Term) {
      if (Term symbol = meeting.invariant.symbolFor(place++); symbol.exists())
        value = prover.scalars.fromSymbol(type, symbol);
    });
    llvm::append_range(path.facts, meeting.invariant.facts);
    path.isRunning = path.isLeaving = {isAtHead(path, ofBefore), isAtHead(path, ofAfter)};
    path.isWaiting = path.isRunning[ofBefore] != path.isRunning[ofAfter];
    path.headsPassed = 0;
    return path;
  }

  std::vector<Term> candidatesAt(const Path& any) {
    std::vector<Term> candidates;
    std::array<std::vector<Term>, 2> flaws;
    for (size_t side : {ofBefore, ofAfter}) {
      const Runner::State& state = any.states.at(side);
      llvm::append_range(candidates, sides.at(side).conditionsNear(state, any.epoch));
      for (unsigned place : sides.at(side).next(state).live.set_bits())
        if (Term isOpen = state.registers[place].flawed || state.registers[place].isUnset;
            !isOpen.constant())
          flaws.at(side).push_back(isOpen);
    }
    for (Term now : flaws[ofAfter])
      for (Term old : flaws[ofBefore]) candidates.push_back(implies(now, old));
    return candidates;
  }

  /// Returns whether the invariant had to be weakened.
  bool admit(Meeting& meeting, Path& path) {
    std::vector<Invariant::Value> visit = valuesOf(path);
    bool wasSplit = meeting.invariant.split(visit, judgeOf(path));
    if (wasSplit) meeting.invariant.propose(candidatesAt(startAt(meeting)));
    return meeting.invariant.weaken(visit, judgeOf(path)) || wasSplit;
  }

  [[nodiscard]] std::array<Runner::Location, 2> locationsOf(const Path& path) const {
    return {sides[0].locationOf(path.states[0]), sides[1].locationOf(path.states[1])};
  }

  void explore(Path start) {
    std::vector<Path> arrived = follow(std::move(start));
    size_t weakened = meetings.size();
    std::erase_if(arrived, [&](Path& path) {
      auto known = std::ranges::find(meetings, locationsOf(path), &Meeting::locations);
      if (known == meetings.end()) return false;
      if (admit(*known, path)) weakened = std::min<size_t>(weakened, known - meetings.begin());
      return true;
    });
    if (weakened < meetings.size()) throw Weakened{weakened};
    // Inner loops come before those that follow.
    std::ranges::sort(arrived, {}, [](const Path& path) { return path.states[0].at; });
    for (Path& path : arrived) meet(path);
  }

  void meet(Path& path) {
    constexpr size_t deepest = 200;
    if (meetings.size() > deepest) throw Unproved{"there are too many loops to follow"};
    meetings.push_back({locationsOf(path), path, Invariant(terms, valuesOf(path), judgeOf(path))});
    llvm::scope_exit leave([&] { meetings.pop_back(); });
    while (true) {
      try {
        return explore(startAt(meetings.back()));
      } catch (const Weakened& outer) {
        if (outer.depth + 1 != meetings.size()) throw;
      }
    }
  }

  Prover& prover;
  Terms& terms;
  SharedMemory memory;
  std::array<Runner, 2> sides;
  /// Those on the way to the current path, the earliest first.
  std::deque<Meeting> meetings;
  int questions = 0;
};

} // namespace

void proveBySimulation(Prover& prover, const Function& before, const Function& after) {
  try {
    Simulation(prover, before, after).prove();
  } catch (const LimitError& obstacle) {
    throw Unsupported(obstacle.what());
  }
}

} // namespace plumb::internal
