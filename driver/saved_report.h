#pragma once

#include "driver/inspection.h"

/// What `check --report` writes: the JSON report, with all else that the window shows.
namespace plumb::internal {

std::string savedReport(const Report& report, const Inspection& inspection);
/// Throws UserError.
Inspection readSavedReport(std::string_view text, const std::string& file);

} // namespace plumb::internal
