#pragma once

#include <string>
#include <vector>

namespace plumb::internal {

struct MlirPass {
  std::string name;
  /// The argument that makes `mlir-opt` run it alone, on the ops that it is nested under.
  std::string flag;
};

/// From what `--pass-pipeline` takes to single passes. Throws UserError.
std::vector<MlirPass> passesOfPipeline(const std::string& pipeline);

} // namespace plumb::internal
