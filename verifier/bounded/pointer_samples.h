#pragma once

#include "verifier/bounded/shrink.h"

namespace plumb::internal {

/// Runs a step between two graphs on sample arguments: counts around the powers of two and the
/// step's own constants, buffers no longer than BEFORE needs, and pointers at many distances from
/// one another. With `isLong`, it runs thousands of trips instead.
std::optional<Failure> samplePointerFunctions(Prover& prover, const Step& step, bool isLong);

} // namespace plumb::internal
