#pragma once

#include "ir/trace.h"
#include "verifier/symbolic/prover.h"

namespace plumb::internal::product {

/// Whether AFTER has loops to interchange, fuse or distribute, and about as many stores as BEFORE.
bool mayBeReordering(const Graph& before, const Graph& after);

/// The accesses were paired, but their new order may matter.
struct ReversedDependence : Unproved {};

/// Proves that AFTER makes BEFORE's loads and stores in another order, and that no two whose order
/// changed touch the same bytes, unless both are loads. Each of AFTER's is on the trips of the same
/// numbers as its partner, but the loops of one nest may have changed places. Throws
/// Unproved.
void proveReordering(Prover& prover, const Step& step);

} // namespace plumb::internal::product
