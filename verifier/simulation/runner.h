#pragma once

#include "verifier/simulation/flow_graph.h"
#include "verifier/symbolic/evaluator.h"

#include <set>

namespace plumb::internal {

/// While the sides have had the same events, their memories are alike. So a load is one function,
/// on both, of its place and of an `epoch` that each event renews.
class SharedMemory {
public:
  explicit SharedMemory(Prover& prover) : prover(prover) {}
  Symbolic load(Type type, Term epoch, Term buffer, Term index);

private:
  Prover& prover;
  std::map<std::pair<Type::Kind, int>, std::pair<size_t, size_t>> functions;
};

/// Runs one side's instructions on terms.
class Runner final : private SymbolicEvaluator {
public:
  struct Register {
    Term value, flawed;
    /// BEFORE's uninitialised values are not flawed: to compute with one gives some value.
    Term isUnset;
  };
  struct State {
    size_t at = 0;
    std::vector<Register> registers;
  };
  /// An instruction, and what each flag holds there if that is known.
  using Location = std::pair<size_t, std::vector<std::optional<Wide>>>;
  /// The behaviour of the instructions is undefined unless the first holds, and is not modelled
  /// unless the second does.
  struct Needs {
    Term defined, modelled;
  };
  struct Event {
    /// All that must be equal outright.
    std::string outline;
    /// All that AFTER's must refine.
    std::vector<Symbolic> values;
  };

  Runner(Prover& prover, const Function& function, SharedMemory& memory, bool isBefore);

  [[nodiscard]] State start() const { return {0, blank}; }
  [[nodiscard]] const FlowGraph::Instruction& next(const State& state) const {
    return graph.code[state.at];
  }
  [[nodiscard]] Location locationOf(const State& state) const;
  /// Whether it is at a loop's head that it may come back to with the same flags.
  [[nodiscard]] bool mayRecur(const State& state) const;

  /// If the next instruction has two ways to go on: the condition for the first. Null otherwise.
  Term fork(const State& state, Term epoch);
  void take(State& state, bool isFirstWay) const;
  /// Runs an instruction that is no fork and no event.
  void step(State& state, Term epoch);
  Event eventAt(const State& state, Term epoch);
  /// `answer` gives what an event makes up, by its number there.
  void finishEvent(State& state, const std::function<Term(size_t, Type)>& answer);
  /// Of all that was evaluated since the last call.
  Needs takeNeeds();
  /// Conditions on a state at a loop's head, which may be worth keeping true.
  std::vector<Term> conditionsNear(const State& state, Term epoch);

  const FlowGraph graph;

private:
  /// Which memory an access is to, and where in it.
  struct Place {
    Term buffer, index, mask;
  };
  void enter(const State& state, Term epoch);
  Symbolic access(const Expr& e) override;
  Term steering(const Expr& e, Term active);
  Place placeOf(const Expr& access);
  std::pair<Term, Term> identityAndSize(const Expr& buffer);
  Register copied(const Expr& e);
  [[nodiscard]] Register chosen(Type type, Term condition, const Register& a,
                                const Register& b) const;
  [[nodiscard]] std::optional<size_t> undecidedFlag(const State& state) const;
  [[nodiscard]] State stateAt(const Location& location) const;
  std::set<Location> headsAfter(const Location& location);
  void findPassedHeads(const Location& location, std::set<Location>& open,
                       std::set<Location>& seen);

  SharedMemory& memory;
  bool isBefore;
  /// Registers of which nothing is known.
  std::vector<Register> blank;
  /// Heads that lie on the way to others.
  std::set<Location> passed;
  const State* now = nullptr;
  Term epochNow;
  Needs needs;
};

} // namespace plumb::internal
