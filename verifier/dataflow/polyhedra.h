#pragma once

#include "verifier/dataflow/relation.h"
#include "verifier/symbolic/prover.h"

namespace plumb::internal::dataflow {

/// Turns terms into isl's sets and maps. The counter of the loop at depth `d` is coordinate `d`.
/// What is the same in every iteration, but is not affine, becomes a parameter of its own.
class Polyhedra {
public:
  /// Only the values of the parameters in `focus` are of interest, if there is one.
  Polyhedra(Terms& terms, Relation::Context& context, std::optional<Relation> focus);
  Polyhedra(const Polyhedra&) = delete;
  Polyhedra& operator=(const Polyhedra&) = delete;
  ~Polyhedra();

  /// A counter that stays in this range. Loops that are alike share one, on both sides of a step.
  Term counter(size_t depth, Wide least, Wide most);
  /// That `begin <= counter < end`. It is not folded, since isl does not know the counter's range.
  Term within(Term counter, Term begin, Term end);
  /// One more than the depth of the deepest counter in the term; or 0.
  size_t depthOf(Term term);
  bool isAffine(Term term);

  /// The points of `rank` coordinates at which the condition holds.
  Relation where(Term condition, size_t rank);
  Relation where(Term condition) { return where(condition, depthOf(condition)); }
  /// From each such point to the values of the terms there.
  Relation graph(std::span<const Term> values, size_t rank);
  /// Relates any `from` coordinates to any `to`.
  Relation any(size_t from, size_t to);
  /// Where each parameter so far is in its term's range, and in focus.
  Relation possible();
  /// Whether no values of the counters and parameters make all of these true. The later ones are
  /// only looked at if need be.
  bool isImpossible(std::span<const Term> conditions);
  /// Leaves out the parameters that stand for nonlinear terms.
  [[nodiscard]] Relation::Values withoutProducts(Relation::Values values) const;
  /// That the parameters have these values.
  [[nodiscard]] Term formulaOf(const Relation::Values& values) const;

  Terms& terms;
  Relation::Context& context;
  const std::optional<Relation> focus;

private:
  class Translator;
  struct Facts {
    size_t depth = 0;
    bool isAffine = true;
  };
  Facts factsOf(Term term);

  std::map<std::tuple<size_t, Wide, Wide>, Term> counters;
  TermMap<Facts> facts;
  TermMap<bool> impossible;
  std::vector<Term> parameters;
  std::unique_ptr<Translator> translator;
};

} // namespace plumb::internal::dataflow
