#pragma once

#include "bridges/halide/log.h"
#include "ir/trace.h"

namespace plumb::internal::halide {

/// Adds a step for each dump. If the `algorithm` is known, the first dump is compared with it;
/// otherwise it is taken to be right.
void addSteps(const Dumps& dumps, const Function* algorithm, Trace& trace);

} // namespace plumb::internal::halide
