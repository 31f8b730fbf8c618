#pragma once

#include "driver/halide/traces.h"
#include "driver/llvm/traces.h"
#include "driver/mlir/traces.h"
#include "driver/pipelines/added_passes.h"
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
  /// Where those come from, if they are to be loaded again for each check.
  std::vector<Plugin> plugins = {};
  /// For LLVM IR. Its time limits are those of `passes`.
  LlvmPasses optimizer = {};
  /// Whether the steps of a pipeline go on through LLVM's passes.
  bool isOptimized = false;

  /// For the compilers that run in processes of their own.
  void setDeadline(const Deadline& deadline);
  /// The source's, unless another compiler is to lower it.
  [[nodiscard]] const FrontEnd& frontEnd() const;
  /// Throws UserError.
  [[nodiscard]] Trace trace() const;
};

/// What is left of the time. After a compiler that hung there is none, but the steps before it
/// still get a moment.
double secondsToVerify(const Trace& trace, const Deadline& deadline);

} // namespace plumb::internal
