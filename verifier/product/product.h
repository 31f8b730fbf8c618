#pragma once

#include "ir/trace.h"
#include "verifier/symbolic/prover.h"

namespace plumb::internal::product {

/// Proves a step between two control-flow graphs, for any trip counts. Throws Unproved, or
/// Unsupported.
void prove(Prover& prover, const Step& step);

enum class Strategy : uint8_t {
  Sparing,  ///< as Joins, with fewer and smaller questions
  Joins,    ///< each loop meets its partner, and paths that come to the same place go on as one
  Paths,    ///< each path is followed to the end, and tries each loop that it comes to
  Reorders, ///< the sides do not run together; see reordering.h
  Unrolls,  ///< no loops meet: each is run to its end, which its constants must soon bring
};

/// The same by one strategy that runs the sides together. For each segment of AFTER, BEFORE runs
/// until it has done the same work:
///
///     for (i = 0; i < n; ++i) s += a[i];      for (j = 0; j < n / 4 * 4; j += 4) v += a[j:4];
///                                             for (s = sum(v); j < n; ++j) s += a[j];
///
/// Here the first loop on the right meets the left one every four trips, with the invariant
/// `i == j && s == sum(v)`; the second meets it on every trip.
void runTogether(Prover& prover, const Step& step, Strategy strategy);

} // namespace plumb::internal::product
