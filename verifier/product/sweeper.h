#pragma once

#include "verifier/product/facts.h"

namespace plumb::internal::product {

/// SAT sweeping: each integer or comparison that AFTER computes is replaced by an equal one of
/// BEFORE's, if there is one. All that is computed from it is then the same term on both sides, so
/// the solver only sees what a pass changed. Values at a few sample points say which pairs are
/// worth a question.
class Sweeper {
public:
  Sweeper(Terms& terms, Facts& facts) : terms(terms), facts(facts) {}

  /// Until the scope ends: that BEFORE computes it.
  void note(Term value);
  /// A term that is equal to `value` wherever `matters` holds.
  Term equalOf(Term value, Term matters);

private:
  static constexpr size_t points = 3;
  using Fingerprint = std::array<uint32_t, points>;

  Fingerprint fingerprintOf(Term term);
  Term valueAt(size_t point, Term term);

  Terms& terms;
  Facts& facts;
  std::array<TermMap<Term>, points> values;
  TermSet noted;
  std::map<Fingerprint, std::vector<Term>> candidates;
  /// By the ids of a value and of where it matters.
  std::map<std::pair<uint32_t, uint32_t>, Term> answers;
};

} // namespace plumb::internal::product
