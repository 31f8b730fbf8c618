#pragma once

#include <string>
#include <vector>

namespace plumb::internal {

struct MlirPass {
  std::string name;
  /// The argument that makes `mlir-opt` run it alone, on the ops that it is nested under.
  std::string flag;

  [[nodiscard]] bool isPipeline() const { return flag.starts_with("--pass-pipeline="); }
};

/// From what `--pass-pipeline` takes, or from flags like `--cse --inline`, to single passes. Throws
/// UserError.
std::vector<MlirPass> passesOfPipeline(const std::string& pipeline);

/// The arguments that make one `mlir-opt` run them all. Either each `isPipeline`, or none is.
std::vector<std::string> flagsFor(const std::vector<MlirPass>& passes);

} // namespace plumb::internal
