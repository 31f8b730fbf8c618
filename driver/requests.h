#pragma once

#include "driver/halide_traces.h"
#include "driver/mlir_traces.h"
#include "passes/passes.h"

namespace plumb::internal {

/// What `plumb check` is asked to look at.
struct CheckRequest {
  Source source;
  /// For a pipeline.
  std::string schedule = {};
  std::optional<Device> device = {};
  Bugs bugs = {};
  /// For MLIR.
  MlirPasses passes = {};
  /// Set if a pipeline is to be lowered by Halide.
  std::optional<HalideCompiler> halide = {};
  /// For a pipeline that Plumb lowers.
  AddedPasses added = {};

  /// Throws UserError.
  [[nodiscard]] Trace trace() const;
};

} // namespace plumb::internal
