#pragma once

#include "driver/sources.h"
#include "passes/bugs.h"

namespace plumb::internal {

/// A function to run or compile.
struct Program {
  Function function;
  /// Where each of a pipeline's names is declared.
  std::map<std::string, Location> places;
};

/// A `.pir` file as it is, or a pipeline after its last pass. Throws UserError.
Program loadProgram(const Source& source, const std::string& schedule, std::optional<Device> device,
                    const Bugs& bugs);

} // namespace plumb::internal
