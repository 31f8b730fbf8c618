#pragma once

#include "passes/passes.h"

/// Other people's passes. Both throw UserError.
namespace plumb::internal {

/// Refuses a name that is taken, and a place that does not exist.
void addPass(AddedPasses& added, AddedPass pass);
/// From a plugin, as plumb/pass.h describes it. The library is never unloaded.
/// It is the library as it is now, even if an earlier build was loaded. One that `mayChange` is
/// loaded from a copy, since writing over a loaded library breaks it.
AddedPass loadPass(const std::string& library, const std::string& before, bool mayChange = false);

struct Plugin {
  std::string library, before;
};
AddedPasses loadPasses(std::span<const Plugin> plugins, bool mayChange);

} // namespace plumb::internal
