#pragma once

#include "driver/pipelines/traces.h"
#include "driver/sources.h"
#include "passes/passes.h"

namespace plumb::internal {

/// A function to run or compile.
struct Program {
  Function function;
  /// Where each of a pipeline's names is declared.
  std::map<std::string, Location> places;
};

/// A `.pir` file as it is, or a pipeline after its last pass. Throws UserError or CompilerFailure.
Program loadProgram(const Source& source, const std::string& schedule, std::optional<Device> device,
                    const Bugs& bugs, const AddedPasses& added = {});

} // namespace plumb::internal
