#pragma once

#include "ir/trace.h"
#include "verifier/symbolic/prover.h"

namespace plumb::internal::product {

/// Proves a step between two control-flow graphs, for any trip counts, by running the sides
/// together. For each segment of AFTER, BEFORE runs until it has done the same work:
///
///     for (i = 0; i < n; ++i) s += a[i];      for (j = 0; j < n / 4 * 4; j += 4) v += a[j:4];
///                                             for (s = sum(v); j < n; ++j) s += a[j];
///
/// Here the first loop on the right meets the left one every four trips, with the invariant
/// `i == j && s == sum(v)`; the second meets it on every trip. Throws Unproved, or Unsupported.
void prove(Prover& prover, const Step& step);

} // namespace plumb::internal::product
