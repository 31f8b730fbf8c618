#pragma once

#include "driver/sources.h"
#include "ir/trace.h"

#include <atomic>

/// The ways from MLIR to something to check. Each throws UserError.
namespace plumb::internal {

/// One step for each function of `before`.
Trace traceMlirComparison(const Source& before, const Source& after);

/// The step between the whole texts of a function's two sides, as an earlier trace had them.
Step mlirStepBetween(const std::string& function, const std::string& before,
                     const std::string& after);

struct MlirPasses {
  /// The `mlir-opt` to run, and the arguments that each run starts with.
  std::vector<std::string> command;
  /// As `--pass-pipeline` takes it. If it is empty, the file's RUN line says what to run.
  std::string pipeline;
  /// Whether `// -----` separates modules.
  bool splitsInput = false;
  /// How long one pass may take.
  unsigned secondsPerPass = 0;
  /// Once it is set, the pass that is running is stopped.
  const std::atomic<bool>* cancelled = nullptr;
};

/// The parts between `// -----` lines. Each keeps its own lines' numbers.
std::vector<std::string> splitInput(const std::string& text);

/// Runs the passes one at a time, each in a process of its own. If one fails, the trace ends there.
Trace traceMlirPasses(const Source& source, MlirPasses passes);

/// Ends each assumption that stands for a step which could not be checked.
inline constexpr const char* unseenInLog = ", which the log does not show before it";

/// Of what `--mlir-print-ir-after-all` wrote, with or without `--mlir-print-ir-before-all`.
Trace traceMlirLog(const Source& log);

} // namespace plumb::internal
