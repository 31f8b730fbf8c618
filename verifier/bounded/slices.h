#pragma once

#include "verifier/bounded/shrink.h"

namespace plumb::internal {

/// Runs both sides of a slice of the step on sample data. A failure's inputs are for the whole
/// step, and its statements are the slice's.
std::optional<Failure> runSlice(Prover& prover, const Step& step, const Slice& slice);

} // namespace plumb::internal
