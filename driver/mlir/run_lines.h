#pragma once

#include "driver/mlir/pipelines.h"
#include "driver/sources.h"

/// What the `RUN:` lines of a lit test have `mlir-opt` do.
namespace plumb::internal {

/// Passes that run on the test's own text, one after another.
struct MlirRun {
  /// Of the RUN line that it ends in.
  int line = 0;
  std::vector<MlirPass> passes = {};
  /// Whether `// -----` separates modules.
  bool splitsInput = false;
  /// Why it cannot be followed, if it cannot.
  std::string obstacle = {};
};

/// Leaves out a command under `not`, which gives no program, and a run that only repeats the start
/// of another.
std::vector<MlirRun> runsOf(const Source& source);

/// A comment that lets a file be checked by itself.
std::string runLineFor(std::string pipeline);

} // namespace plumb::internal
