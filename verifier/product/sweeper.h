#pragma once

#include "verifier/product/facts.h"

namespace plumb::internal::product {

/// SAT sweeping: each integer or comparison that AFTER computes is replaced by an equal one of
/// BEFORE's, if there is one. All that is computed from it is then the same term on both sides, so
/// the solver only sees what a pass changed. Values at a few sample points say which pairs are
/// worth a question.
class Sweeper {
public:
  /// With `followsOrder`, the term after the last one that was matched is tried too. That finds
  /// what is equal only on this path, as long as the sides do things in the same order.
  Sweeper(Terms& terms, Facts& facts, bool followsOrder)
      : terms(terms), facts(facts), followsOrder(followsOrder) {}

  [[nodiscard]] size_t count() const { return order.size(); }
  /// AFTER starts where BEFORE did when so many had been noted.
  void followFrom(size_t place) { next = place; }

  /// Until the scope ends: that BEFORE computes it. If that is ahead of where the sides are to
  /// agree, it is the last to be tried.
  void note(Term value, bool isAhead = false);
  /// A term that is equal to `value` wherever `matters` holds.
  Term equalOf(Term value, Term matters);

private:
  static constexpr size_t points = 3;
  using Fingerprint = std::array<uint32_t, points>;

  Term search(Term value, Term matters);
  Fingerprint fingerprintOf(Term term);
  Term valueAt(size_t point, Term term);

  Terms& terms;
  Facts& facts;
  bool followsOrder;
  std::vector<Term> order;
  size_t next = 0;
  std::array<TermMap<Term>, points> values;
  /// Whether each is ahead.
  TermMap<bool> noted;
  std::map<Fingerprint, std::vector<Term>> candidates;
  /// By the ids of a value and of where it matters.
  std::map<std::pair<uint32_t, uint32_t>, Term> answers;
};

} // namespace plumb::internal::product
