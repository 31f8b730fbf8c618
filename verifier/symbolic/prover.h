#pragma once

#include "ir/error.h"
#include "ir/function.h"
#include "verifier/overlap.h"
#include "verifier/smt/scalars.h"
#include "verifier/smt/solver.h"

#include <map>

namespace plumb::internal {

/// Both sides of a step, cut down to the iterations that one suspected fault needs.
struct Slice {
  /// The sizes that it is for.
  Term sizes;
  Function before, after;
};

/// Ends a method for all sizes. It says nothing against the step.
struct Unproved {
  std::string reason;
  /// Null, or a formula whose models may be counterexamples.
  Term suspicion = {};
  /// Where the method stood.
  const Stmt* before = nullptr;
  const Stmt* after = nullptr;
  /// More formulas like `suspicion`, if a method has several.
  std::vector<Term> suspicions = {};
  std::vector<Slice> slices = {};
  /// Whether the sides take too long to run whole.
  bool isLarge = false;
  /// Whether it stopped for lack of effort, so that more would take long.
  bool gaveUp = false;
};

/// The arguments as symbols. Both sides of a step get the same ones.
struct SymbolicArgument {
  struct Dimension {
    Term min, extent, stride;
  };
  /// Of a scalar.
  Term value;
  std::vector<Dimension> dimensions;
  /// The uninterpreted function that gives a buffer's initial element at some coordinates.
  size_t elements = 0;
  Term address;
};

/// What the methods share while one step is checked: the arguments, and a stack of facts.
class Prover {
public:
  /// The arguments are those of `function`.
  Prover(const Function& function, const SolverOptions& options, Overlap overlap = {});

  /// Forgets, when it ends, the facts assumed since it began.
  class Scope {
  public:
    explicit Scope(Prover& prover) : prover(prover), count(prover.facts.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { prover.keepFacts(count); }

  private:
    Prover& prover;
    size_t count;
  };

  void assume(Term fact);
  [[nodiscard]] size_t factCount() const { return facts.size(); }

  /// Whether `goal` was shown to follow from the facts.
  bool holds(Term goal, Solver::Effort effort = Solver::Linear) {
    return decide(goal, effort, facts.size()) == Solver::Unsatisfiable;
  }
  /// Throws Unproved, saying `claim`, unless `goal` follows from the first `factsUsed` facts.
  void require(Term goal, const std::string& claim, size_t factsUsed = SIZE_MAX);
  /// The one value that the facts leave for an integer, if they leave just one.
  std::optional<int64_t> onlyValue(Term term);

  Terms terms;
  Scalars scalars;
  Solver solver;
  /// Those that a method put to solvers of its own.
  int otherQueries = 0;
  const SolverOptions& options;
  const Overlap overlap;
  std::vector<SymbolicArgument> arguments;
  /// No query takes more effort than this.
  Solver::Effort mostEffort = Solver::Exact;

private:
  void keepFacts(size_t count);
  Solver::Result decide(Term goal, Solver::Effort effort, size_t factsUsed);

  std::vector<Term> facts;
  /// For each prefix of `facts`, its conjunction.
  std::vector<Term> conjunctions;
  std::map<std::tuple<uint32_t, uint32_t, Solver::Effort>, Solver::Result> answers;
};

} // namespace plumb::internal
