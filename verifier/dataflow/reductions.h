#pragma once

#include "verifier/dataflow/alignment.h"

namespace plumb::internal::dataflow {

/// Two accumulations that combine the same terms, perhaps in another order:
///
///     for h { for c { s += a[h, c] } }     and     for c { for h { s += a[h, c] } }
///
/// Their results are equal if their starting values are, and their terms pair by pair.
struct ReorderedReduction {
  /// Of each side: where the starting values come from, and the term.
  std::array<std::vector<Aligner::Step>, 2> starts;
  std::array<Values, 2> terms;
  /// Between the first steps; and, one to one, between all steps.
  Relation firstSteps, steps;
};

/// Empty unless each related pair is the last step of two such, and BEFORE's order is open. It is
/// for integers, and for floats where the source language says so.
std::optional<ReorderedReduction> asReorderedReduction(const Values& was, const Values& is,
                                                       const Relation& related, Aligner& aligner,
                                                       Sources& sources);

} // namespace plumb::internal::dataflow
