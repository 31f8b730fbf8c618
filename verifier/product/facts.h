#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// What is known on the path that is being followed, and the questions that can be asked of it.
class Facts {
public:
  explicit Facts(Prover& prover) : prover(prover), terms(prover.terms) {}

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

  void assume(Term fact);
  [[nodiscard]] Term all() const { return allOf(terms, list); }

  /// A quick try: false only means that it was not shown.
  bool holds(Term claim);
  /// The same with all the effort that the prover allows.
  bool provenToHold(Term claim);
  /// Throws Unproved, saying `text`, unless the claim is shown.
  void require(Term claim, const std::string& text);
  /// For each claim, whether it holds. One counterexample rules many out.
  std::vector<bool> whichHold(std::span<const Term> claims);
  /// The one value that the facts leave for an integer, if they leave just one.
  std::optional<Wide> onlyValue(Term term);
  /// An equal term, without the wraps that are shown to do nothing.
  Term withoutWraps(Term term);

private:
  void markKnown(Term fact);
  /// The part of the claim that is not already known word for word.
  [[nodiscard]] Term openPartOf(Term claim) const;
  Solver::Answer ask(Term claim, Solver::Effort effort, std::span<const Term> wanted = {});

  Prover& prover;
  Terms& terms;
  std::vector<Term> list;
  TermSet known;
  TermMap<Term> unwrapped;
  TermMap<std::optional<Wide>> values;
  std::vector<std::function<void()>> undo;
  int questions = 0;
};

} // namespace plumb::internal
