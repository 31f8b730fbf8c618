#pragma once

#include "verifier/lockstep/relation.h"
#include "verifier/lockstep/walker.h"

/// The two walkers. Between two effects, BEFORE always goes first.
namespace plumb::internal {

/// What BEFORE needs in order to be defined becomes a fact. Its memory is an uninterpreted
/// function, a new one after each store.
class BeforeWalker final : public Walker {
public:
  struct Load {
    Place place;
    Term value, uninitialised;
  };
  using Walker::Walker;

  /// Memory has changed, or a loop was entered or left.
  void startEpoch();
  /// The exact result that `wrapped` must be, since BEFORE computes it under `guard` without
  /// overflow; or `wrapped` itself.
  Term unwrapped(Term wrapped, Term guard);
  void leaveLoop();

  /// Since the epoch began.
  std::vector<Load> loads;
  /// The last value of each let that is an allocation's extent.
  ExprMap<Term> namedExtents;

private:
  struct Exact {
    Term value, guard;
  };
  Symbolic access(const Expr& e) override;
  Term exactResult(const Expr& e, Symbolic result) override;
  void definedOnlyIf(Term condition, const std::string& claim) override;
  void located(const Place& place) override;
  Term extentNamed(const Expr& variable, Term value) override {
    return namedExtents[variable] = value;
  }

  /// By storage, type and kind of access: the functions for a value and for its being missing.
  std::map<std::tuple<const SymbolicStorage*, Type::Kind, int, bool>, std::pair<size_t, size_t>>
      memory;
  /// By depth.
  std::vector<TermMap<Exact>> exact;
  /// The wrapped forms of those since the epoch began, for when an equal term is written otherwise.
  std::vector<std::pair<Term, Exact>> recent;
};

/// What AFTER needs in order to be defined is an obligation. Each of its loads must be one that
/// BEFORE made in the same epoch, and takes that one's value.
class AfterWalker final : public Walker {
public:
  AfterWalker(Prover& prover, const Function& function, BeforeWalker& before,
              MemoryRelation& relation)
      : Walker(prover, function), before(before), relation(relation) {}

private:
  Symbolic access(const Expr& e) override;
  Term exactResult(const Expr& e, Symbolic result) override;
  void definedOnlyIf(Term condition, const std::string& claim) override {
    prover.require(condition, claim);
  }
  Term extentNamed(const Expr& variable, Term value) override;
  const BeforeWalker::Load* counterpart(const Place& place);

  BeforeWalker& before;
  MemoryRelation& relation;
  size_t nextLoad = 0;
  bool neededSolver = false;
};

/// What memory that was given `value` as a `stored` holds as a `read` of the same size.
Term reinterpreted(Scalars& scalars, Term value, Type stored, Type read);

} // namespace plumb::internal
