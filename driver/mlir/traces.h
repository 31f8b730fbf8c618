#pragma once

#include "bridges/mlir/import.h"
#include "driver/deadline.h"
#include "driver/mlir/run_lines.h"
#include "ir/trace.h"

#include <atomic>

/// The ways from MLIR to something to check. Each throws UserError.
namespace plumb::internal {

/// If the text is not valid as it stands, it may be an older release's.
ImportedModule importAnyRelease(MlirText source);
/// The same, and a function that has a dialect's own syntax is only marked as unsupported.
ImportedModule importWhatCanBeRead(MlirText source);

/// One step for each function of `before`.
Trace traceMlirComparison(const Source& before, const Source& after);

/// The step between the whole texts of a function's two sides, as an earlier trace had them.
Step mlirStepBetween(const std::string& function, const std::string& before,
                     const std::string& after);

/// The command that makes the program an `mlir-opt`, so that a pass can crash in a process of its
/// own.
inline constexpr const char* builtInOpt = "mlir-opt";
std::vector<std::string> builtInOptCommand();

struct MlirPasses {
  /// The `mlir-opt` to run, and the arguments that each run starts with.
  std::vector<std::string> command;
  /// As `--pass-pipeline` takes it. If it is empty, the file's RUN lines say what to run.
  std::string pipeline;
  /// Whether `// -----` separates modules.
  bool splitsInput = false;
  /// How long one pass may take.
  unsigned secondsPerPass = 0;
  /// Once it is set, the pass that is running is stopped.
  const std::atomic<bool>* cancelled = nullptr;
  /// For all of the passes.
  Deadline deadline = {};
  /// If there are any, each stage is compared as these leave it.
  std::vector<MlirPass> lowering = {};
  /// As in MlirText.
  std::vector<std::string> pureOps = {};
};

/// The parts between `// -----` lines. Each keeps its own lines' numbers.
std::vector<std::string> splitInput(const std::string& text);

/// The given pipeline, or else what the file's RUN lines ask for.
std::vector<MlirRun> runsFor(const Source& source, const MlirPasses& passes);

/// Runs the passes one at a time, each in a process of its own. If one fails, its part of its run
/// ends there, and the others go on.
Trace traceMlirPasses(const Source& source, const MlirPasses& passes);

} // namespace plumb::internal
