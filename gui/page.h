#pragma once

#include "driver/inspection.h"

namespace plumb::internal {

/// One HTML page with the verdicts and the diffs. It has no script, and loads nothing.
std::string pageOf(const Inspection& inspection);

} // namespace plumb::internal
