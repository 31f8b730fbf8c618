#pragma once

#include "ir/function.h"
#include "verifier/difference.h"
#include "verifier/report.h"

namespace plumb::internal {

/// For each side: the statement where the difference shows, and then the nearest of the lines that
/// it depends on and that the other side lacks.
std::pair<Excerpt, Excerpt> excerptsOf(const Difference& difference, const Function& before,
                                       const Function& after);

} // namespace plumb::internal
