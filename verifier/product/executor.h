#pragma once

#include "verifier/product/flow.h"
#include "verifier/product/memory.h"
#include "verifier/product/sweeper.h"

namespace plumb::internal::product {

/// What the two sides' runs share.
struct World {
  World(Prover& prover, const Function& before, const Graph& graph, const Graph& after,
        bool isSparing);

  /// What the `freeze` with this number gives for poison. No two of one side have the same number.
  /// BEFORE may choose, so it chooses what AFTER was given.
  Term choice(size_t number, Type type);
  /// The first of many numbers that no `freeze` has had.
  size_t unusedChoices() { return ++choiceBlocks << 32U; }
  /// By the ids of the value and the poison that a `freeze` is given.
  using Choices = std::map<std::pair<uint32_t, uint32_t>, Term>;
  /// The choices of AFTER's that these values still rest on.
  std::shared_ptr<const Choices> choicesIn(std::span<const Symbolic> values) const;
  void noteChoice(Term chosen, Symbolic frozen) { frozenValues[chosen] = frozen; }
  Term unknown(const std::string& name, Type type);
  /// What a float becomes under those fast-math flags: some function of it, the same on both sides.
  Term loosened(Term value, Type type, unsigned flags);

  Prover& prover;
  Terms& terms;
  NormalForm normalForm;
  Facts facts;
  MemoryModel memory;
  Sweeper sweeper{terms, facts, false}, addresses{terms, facts, true};
  /// By parameter: when it is poison.
  std::vector<Term> isPoison;

private:
  std::map<std::pair<size_t, std::string>, Term> choices;
  TermMap<Symbolic> frozenValues;
  size_t choiceBlocks = 0;
  /// If AFTER has no such flags, BEFORE may as well make no use of its own.
  bool isLoose;
};

/// Runs one side's segments on terms. All the paths of a segment are run at once.
class Executor final : private SymbolicEvaluator {
public:
  struct State {
    size_t at = 0;
    /// By variable. At a cut, those that are not live are null.
    std::vector<Symbolic> values;
    Regions memory;
    size_t nextChoice = 0;
    /// Whether it is at a call that is yet to be made. No run starts there.
    bool isCalling = false;
    /// For BEFORE: the choices of the `freeze`s that AFTER has hoisted.
    std::shared_ptr<const World::Choices> hoistedChoices = {};
  };
  /// A comparison that steers a branch, or a load.
  struct Seen {
    Symbolic value;
    Term guard;
    Type type;
    /// The operands of a comparison of integers; or for a load, its address and null.
    Term left = {}, right = {};
    bool isLoad = false;
  };
  struct Run {
    State end;
    /// That the run ends where it was asked to. The rest says nothing unless it does.
    Term reaches;
    /// The part of `needs` that says that no branch is on poison.
    Term branchesAreDefined;
    /// By line: what the run needs in order to be defined.
    std::map<int, std::vector<Term>> needs = {};
    std::vector<Access> accesses = {};
    /// By the instruction's node, and its place there.
    std::map<std::pair<size_t, size_t>, Seen> seen = {};

    [[nodiscard]] Term isDefined() const;
  };
  /// One way to a node.
  struct Arrival {
    Term guard;
    std::vector<Symbolic> values;
  };
  enum Mode : uint8_t {
    Rough,    ///< with no questions to the solver
    Branches, ///< the same, where only `reaches` is wanted
    /// The facts resolve loads and addresses. BEFORE's run adds to them: that it is defined, and
    /// that it ends where it was asked to.
    Informed,
    /// Only for guesses: once round the loop, through any inner ones, with each load unknown.
    Survey,
    SurveyOfCounters, ///< the same, with only what steers a branch or goes into the next trip
    SurveyOfBranches, ///< the same, with only what steers a branch
  };

  Executor(World& world, const Function& function, const Graph& graph, bool isBefore);

  State start();
  /// To the cut `end`; or, without one, to whichever comes, and then `Run::end` is not set.
  Run run(const State& from, std::optional<size_t> end, Mode mode);
  /// The values that the code after the loop would compute, had the last trip left `state`.
  std::map<size_t, Symbolic> valuesOnExit(const State& state);
  [[nodiscard]] std::set<size_t> regionsWrittenIn(size_t header) const;
  /// The state with nothing known of what its loop carries.
  State withUnknownTrip(State state);
  Symbolic valueOf(const Expr& e, const std::vector<Symbolic>& values);
  Arrival merged(std::vector<Arrival> ways, size_t at);
  [[nodiscard]] const MemoryModel::Buffer& bufferOf(const Expr& buffer) const {
    return *buffers.at(buffer);
  }

  const Flow flow;
  const bool isBefore;

private:
  struct Route {
    std::vector<size_t> nodes;
    /// By node: how many `freeze`s stand before it in the whole segment.
    std::map<size_t, size_t> freezesBefore;
    size_t freezes = 0;
    bool branchesOnLoads = false;
  };
  class Pass;

  const Route& routeOf(size_t cut, std::optional<size_t> end);
  Term address(const Expr& buffer) override;

  World& world;
  ExprMap<const MemoryModel::Buffer*> buffers;
  std::map<std::pair<size_t, std::optional<size_t>>, Route> routes;
  /// A segment is mostly run several times on one state.
  struct Evaluation {
    std::vector<Term> inputs;
    Symbolic value;
  };
  ExprMap<Evaluation> latest;
};

} // namespace plumb::internal::product
