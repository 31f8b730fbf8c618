#pragma once

#include "verifier/report.h"

namespace plumb::internal {

/// The report for people: a line a step, then the counterexample or the assumptions.
std::string reportText(const Report& report, bool colour);

} // namespace plumb::internal
