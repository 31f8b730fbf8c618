#pragma once

#include "passes/passes.h"

/// Other people's passes. Both throw UserError.
namespace plumb::internal {

/// Refuses a name that is taken, and a place that does not exist.
void addPass(AddedPasses& added, AddedPass pass);
/// From a plugin, as plumb/pass.h describes it. The library is never unloaded.
AddedPass loadPass(const std::string& library, const std::string& before);

} // namespace plumb::internal
