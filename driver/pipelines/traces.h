#pragma once

#include "driver/sources.h"
#include "passes/passes.h"

/// The ways from users' files to something to check. Each throws UserError.
namespace plumb::internal {

/// Every pass up to `last`, or all of them and then the emitted code, lifted back.
Trace traceLowering(const ScheduledPipeline& pipeline, const Bugs& bugs = {},
                    const std::string& last = "", const AddedPasses& added = {});

/// A pass failed, or left what no other can take.
class CompilerFailure : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// What a lowering hands to code generation. Throws CompilerFailure.
const Function& lastFunctionOf(const Trace& trace);

} // namespace plumb::internal
