#pragma once

#include "driver/sources.h"

/// From what a user gives `mlir-opt` to a list of single passes. Each throws UserError.
namespace plumb::internal {

struct MlirPass {
  std::string name;
  /// The argument that makes `mlir-opt` run it alone, on the ops that it is nested under.
  std::string flag;
};

std::vector<MlirPass> passesOfPipeline(const std::string& pipeline);
/// Of a lit test's first RUN line that has any. Sets `splitsInput` if that line asks for it.
std::vector<MlirPass> passesOfRunLine(const Source& source, bool& splitsInput);
bool hasPassesToRun(const Source& source);

} // namespace plumb::internal
