#pragma once

#include "driver/sources.h"
#include "passes/passes.h"

/// The ways from users' files to something to check. Each throws UserError.
namespace plumb::internal {

/// Every pass up to `last`, or all of them and then the emitted code, lifted back.
Trace traceLowering(const ScheduledPipeline& pipeline, const Bugs& bugs = {},
                    const std::string& last = "", const AddedPasses& added = {});

} // namespace plumb::internal
