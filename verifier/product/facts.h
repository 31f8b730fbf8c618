#pragma once

#include "verifier/product/details.h"
#include "verifier/product/gaps.h"
#include "verifier/product/normal_form.h"
#include "verifier/symbolic/prover.h"

namespace plumb::internal::product {

/// What is known on the path that is being followed, and the questions that can be asked of it.
/// Most are about counters and addresses, so each is first asked with every test on data left
/// opaque.
class Facts {
public:
  /// With `isSparing`, a question gets only the details that bear on it, and few are asked but
  /// those that a proof rests on. That is weaker, and much quicker on long functions.
  Facts(Prover& prover, NormalForm& normalForm, bool isSparing)
      : isSparing(isSparing), prover(prover), terms(prover.terms), normalForm(normalForm),
        wholeSolver(prover.options), localSolver(prover.options) {
    prover.solver.usesOlderArithmetic = wholeSolver.usesOlderArithmetic =
        localSolver.usesOlderArithmetic = true;
  }
  Facts(const Facts&) = delete;
  Facts& operator=(const Facts&) = delete;
  ~Facts() { prover.otherQueries += wholeSolver.queries() + localSolver.queries(); }

  const bool isSparing;

  /// Undoes, when it ends, all that was learnt since it began.
  class Scope {
  public:
    explicit Scope(Facts& facts) : facts(facts), count(facts.undo.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      for (; facts.undo.size() > count; facts.undo.pop_back()) facts.undo.back()();
    }

  private:
    Facts& facts;
    size_t count;
  };
  void whenScopeEnds(std::function<void()> action) { undo.push_back(std::move(action)); }

  void assume(Term fact, bool isDetail = false);
  /// For one of the many facts that say that a body is defined.
  void assumeDetail(Term fact) { assume(fact, true); }
  [[nodiscard]] Term all() const { return allOf(terms, list); }

  /// What was assumed since there were so many, and whether each is a detail.
  [[nodiscard]] std::vector<std::pair<Term, bool>> since(size_t count) const;
  [[nodiscard]] size_t count() const { return list.size(); }

  /// Assumes the conclusion of each known implication whose premises are known word for word.
  void propagate();
  /// Without a question to the solver.
  [[nodiscard]] bool isEvident(Term claim) const { return openPartOf(claim).isTrue(); }
  /// A quick try: false only means that it was not shown.
  bool holds(Term claim);
  /// As `holds`, where the answer only saves work or picks a form.
  bool clearlyHolds(Term claim) { return isSparing ? isEvident(claim) : holds(claim); }
  /// Between the two in effort, for when it is sparing.
  bool isSoonShown(Term claim) { return showByParts(claim, true); }
  /// With all the effort that the prover allows.
  bool provenToHold(Term claim);
  /// Throws Unproved, saying `text`, unless the claim is shown.
  void require(Term claim, const std::string& text);
  /// For each claim, whether it holds. One counterexample rules many out.
  std::vector<bool> whichHold(std::span<const Term> claims);
  /// The one value that the facts leave for an integer, if they leave just one.
  std::optional<Wide> onlyValue(Term term);
  /// An equal term, without the wraps that are shown to do nothing.
  Term withoutWraps(Term term);
  /// Whether it rests on memory, on floats or on bits.
  bool hasData(Term term);
  /// For a bound or a pointer that was loaded: it is to count as an unknown, and not as data.
  void treatAsUnknown(Term term) {
    if (term.is(TermKind::Apply)) data[term] = false;
  }

private:
  void markKnown(Term fact);
  [[nodiscard]] bool isKnown(Term claim) const;
  /// If the claim is a gap next to a known one, tries to show a much wider one at once.
  void widenFor(Term claim);
  /// The part of the claim that is not already known word for word.
  [[nodiscard]] Term openPartOf(Term claim) const;
  Solver::Answer ask(Term claim, Solver::Effort effort, std::span<const Term> wanted = {});
  /// The same about the outlines. Only "unsatisfiable" carries over, unless the claim has no data.
  Solver::Answer askOutline(Term claim, std::span<const Term> wanted = {}, size_t moreDetails = 0);
  /// A symbol that stands for a function's value.
  Term unknownFor(Term application);
  Term outlineOf(Term term);
  void spend();
  Solver::Answer noted(Solver::Answer answer, Term claim);
  Term withoutWrap(Term inner, Type type);

  // sparing.cpp
  bool showByParts(Term claim, bool isBrief = false);
  /// That two terms are the same, since their operands are.
  bool showByOperands(Term claim);
  bool showWhole(Term claim, bool isBrief);
  /// Without the path.
  bool followsLocally(Term claim, size_t moreDetails, Solver::Effort effort);
  /// An equal term, as far as the facts say so word for word.
  Term simplified(Term term);
  Term simplified(Term term, TermMap<Term>& done);
  Term knownEqualOf(Term wrapped);

  Prover& prover;
  Terms& terms;
  NormalForm& normalForm;
  /// The prover's own solver is kept for the outlines.
  Solver wholeSolver, localSolver;
  std::vector<Term> list, outlines;
  std::vector<bool> areDetails;
  Details details{terms};
  TermMap<Term> outlined, unknowns;
  TermMap<bool> data;
  TermSet known;
  /// By sum: the gaps that are known, and those that could not be shown.
  TermMap<std::vector<Gap>> gaps, failedGaps;
  TermMap<Term> unwrapped;
  /// By a sum without a constant, and a type: a number that is congruent to it, and near the type.
  std::map<std::tuple<uint32_t, Type::Kind, uint8_t>, Term> lanes;
  TermMap<std::optional<Wide>> values;
  std::vector<std::function<void()>> undo;
  int questions = 0, undecided = 0;
};

} // namespace plumb::internal::product
